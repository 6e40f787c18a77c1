"""Brings an older model file up to date. It is changed as data; no older code path is kept."""

from dataclasses import replace
from typing import Any

import numpy as np

from fiveshot.core.model_file import ModelFile

# What the front end did before it had these settings.
FIRST_FEATURES = {"pooling_exponent": 1, "headroom": 4, "highest_ceiling": 1}
# The inputs that layers have gained. They come last, and zero weights leave them unheard.
NEW_INPUTS = {"encoder.stem.0.weight": 2, "read_cues.weight": 10, "summarise.0.weight": 6}
# Residual blocks that pass their input on unchanged. A layer of exact zeros would count as damage.
NEW_BLOCKS = (6, 7)
NEXT_TO_NOTHING = 1e-12


def from_format_1(model: ModelFile) -> ModelFile:
    tensors = dict(model.tensors)
    for name, tensor in model.tensors.items():
        if name in NEW_INPUTS:
            widths = [(0, NEW_INPUTS[name] if axis == 1 else 0) for axis in range(tensor.ndim)]
            tensors[name] = np.pad(tensor, widths)
        if name.startswith("blocks.0."):
            for number in NEW_BLOCKS:
                tensors[name.replace("0", str(number))] = np.full_like(tensor, NEXT_TO_NOTHING)
    settings = dict(model.settings)
    if "features" in settings:
        settings["features"] = FIRST_FEATURES | settings["features"]
    if isinstance(support := settings.get("detection", {}).get("support"), dict):
        settings["detection"] = settings["detection"] | {"support": _support(support)}
    return replace(model, settings=settings, tensors=tensors)


def from_format_2(model: ModelFile) -> ModelFile:
    detection = {"consensus_weight": 0} | model.settings.get("detection", {})
    return replace(model, settings=model.settings | {"detection": detection})


def _support(old: dict[str, Any]) -> dict[str, Any]:
    new = dict(old)
    if "suspicion" in new:
        new["marking"] = {"suspect": new.pop("suspicion")}
    if "unlabelled_frames" in new:
        # It counted the loudest frames, and as many others came on top.
        new["unlabelled_frames"] *= 2
    return new
