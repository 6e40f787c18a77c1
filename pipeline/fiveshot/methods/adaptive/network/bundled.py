"""Where the weights that ship with fiveshot are."""

from pathlib import Path

BUNDLED_MODEL = Path(__file__).with_name("bundled.safetensors")
