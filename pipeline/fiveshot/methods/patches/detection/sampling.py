"""Any number of examples in bounded memory: an even sample of them, each in its surroundings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from fiveshot.audio.samples import Audio
from fiveshot.core.arrays import Flags, Floats, Integers, Intervals
from fiveshot.core.intervals import as_intervals
from fiveshot.core.thinning import even_middles
from fiveshot.detection.examples import Examples, Marked
from fiveshot.methods.patches.front_end.clips import InNoise

Item = TypeVar("Item")


def thinned(items: Sequence[Item], most: int) -> list[Item]:
    return [items[i] for i in even_middles(len(items), most)]


def sampled(examples: Examples, most_positives: int, most_negatives: int) -> Examples:
    """Positives that are left out become unknown, so that none is taken for background."""
    recordings = examples.recordings
    positives = _kept([marked.positives for marked in recordings], most_positives)
    negatives = _kept([marked.negatives for marked in recordings], most_negatives)
    kept = (
        replace(
            marked,
            positives=marked.positives[is_shot],
            negatives=marked.negatives[is_negative],
            unknown=as_intervals(np.r_[marked.unknown, marked.positives[~is_shot]]),
        )
        for marked, is_shot, is_negative in zip(recordings, positives, negatives, strict=True)
        if is_shot.any() or is_negative.any()
    )
    return replace(examples, recordings=tuple(kept))


def _kept(spans: list[Intervals], most: int) -> list[Flags]:
    ends = np.cumsum([0, *map(len, spans)])
    is_kept = np.zeros(ends[-1], bool)
    is_kept[even_middles(len(is_kept), most)] = True
    return np.split(is_kept, ends[1:])[:-1]


def in_surroundings(examples: Examples) -> Iterator[tuple[Marked, Audio]]:
    """Each recording, opened. A clip is set in noise, and its spans move with it."""
    for marked, audio in examples.opened():
        if marked.is_clip:
            shift = (audio := InNoise(audio)).margin_seconds
            spans = marked.positives + shift, marked.negatives + shift
            marked = Marked(audio, *spans, is_clip=True)
        yield marked, audio


def packed(name: str, arrays: Sequence[Floats]) -> dict[str, Floats | Integers]:
    """Arrays of different lengths, as two of a target's tensors."""
    return {name: np.concatenate(arrays), f"{name}_ends": np.cumsum([len(a) for a in arrays])}


def unpacked(name: str, tensors: dict[str, Floats]) -> list[Floats]:
    return np.split(tensors[name], tensors[f"{name}_ends"][:-1].astype(int))
