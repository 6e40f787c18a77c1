"""Sorts what a caller gives `Detector` into the things that a search is made of."""

from collections.abc import Sequence
from dataclasses import fields, replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fiveshot.audio.samples import Audio, AudioArray
from fiveshot.survey.gathering.gather import Gathered, gather
from fiveshot.survey.gathering.options import ShotOptions
from fiveshot.survey.options import Outputs, SearchOptions
from fiveshot.survey.target_file import TargetFile

AnyPath: TypeAlias = str | PathLike[str]
Shots: TypeAlias = AnyPath | pd.DataFrame | ArrayLike | Sequence[AnyPath | pd.DataFrame]


def sound_and_examples(
    audio: AnyPath | ArrayLike,
    rate: int | None,
    shots: Shots | None,
    folder: AnyPath | None,
    options: ShotOptions,
    earlier: TargetFile | None,
) -> tuple[Path | Audio, Gathered | None]:
    sound = _sound(audio, rate, options.channel)
    if shots is None:
        return sound, None
    options = replace(options, needs_positives=not earlier)
    gathered = gather(sound, shots, Path(folder) if folder else None, options)
    if isinstance(sound, Audio) and gathered.channel and not options.channel:
        # An array is mixed as it is opened, before the table has named its channel.
        named = replace(options, channel=gathered.channel)
        return sound_and_examples(audio, rate, shots, folder, named, earlier)
    return sound, gathered


def opened_target(target: AnyPath | TargetFile | None) -> TargetFile | None:
    return TargetFile.load(target) if isinstance(target, str | PathLike) else target


def _sound(audio: AnyPath | ArrayLike, rate: int | None, channel: int | None) -> Path | Audio:
    if isinstance(audio, str | PathLike):
        return Path(audio)
    return AudioArray(np.asarray(audio), rate, channel)


def sorted_options(options: dict[str, Any]) -> tuple[ShotOptions, SearchOptions, Outputs | None]:
    kinds = [
        {f.name for f in fields(ShotOptions)},
        SearchOptions.model_fields,
        Outputs.model_fields,
    ]
    if unknown := [name for name in options if not any(name in kind for kind in kinds)]:
        raise TypeError(f"detect() got an unexpected keyword argument {unknown[0]!r}")
    shots, search, outputs = (
        {name: value for name, value in options.items() if name in kind and value is not None}
        for kind in kinds
    )
    return (
        ShotOptions(**shots),
        SearchOptions.parse(search, "options"),
        Outputs.parse(outputs, "options") if outputs else None,
    )
