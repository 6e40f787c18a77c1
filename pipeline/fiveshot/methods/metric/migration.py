"""Earlier model files differ only in the settings that the patch methods share."""

from fiveshot.methods.patches.migration import from_format_1

__all__ = ["from_format_1"]
