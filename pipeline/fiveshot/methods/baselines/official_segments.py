"""The official ProtoNet baseline's training segments."""

from numpy.random import Generator

from fiveshot.core.arrays import Floats
from fiveshot.methods.patches.front_end.excerpts import (
    OFFICIAL_MARGIN_FRAMES,
    official_starts,
    repeated,
)
from fiveshot.methods.patches.training.events import MARGIN_FRAMES


def official_patch(rng: Generator, event: Floats, width: int) -> Floats:
    """One of the event's half-overlapping windows, or all of a short event, repeated."""
    trim = MARGIN_FRAMES - OFFICIAL_MARGIN_FRAMES
    frames = event[trim : len(event) - trim]
    start = rng.choice(official_starts(len(frames), width, (width + 1) // 2))
    return repeated(frames[start : start + width], width)
