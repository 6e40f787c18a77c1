"""Brings earlier model files up to date, as data: each new setting gets its old value."""

from dataclasses import replace

from fiveshot.core.model_file import ModelFile


def from_format_1(model: ModelFile) -> ModelFile:
    """Format 1 played all audio at its own speed, and its reselection left the noise in."""
    detection = model.settings.get("detection", {})
    negatives = {"quiet_share": 0} | detection.get("negatives", {})
    detection = {"speed": None} | detection | {"negatives": negatives}
    return replace(model, settings=model.settings | {"detection": detection})
