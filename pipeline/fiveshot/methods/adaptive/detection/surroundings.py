"""The unlabelled sound around the shots, where the first look finds further likely calls."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from fiveshot.core.arrays import Flags, Floats, Integers
from fiveshot.core.intervals import overlaps, union
from fiveshot.core.thinning import even_middles
from fiveshot.methods.adaptive.detection.encoding import Stretch, TargetEncoder
from fiveshot.methods.adaptive.detection.selection import Chosen
from fiveshot.methods.adaptive.front_end.levels import Levels
from fiveshot.methods.adaptive.network.support import FLANK_FRAMES

LOUD_BANDS = 4
SMOOTHING_FRAMES = 5
# Complete marking has its negatives already, so a shorter look after the last shot is as good.
SHARE_IF_COMPLETE = 1 / 16


@dataclass(frozen=True)
class Surroundings:
    """Stretches joined end to end. Each array has one value for each frame."""

    stretch: Stretch
    loudness: Floats
    is_shot: Flags
    is_free: Flags
    """Nothing is known of these."""
    is_passed_over: Flags
    """Free, though the person marked a later shot in the same recording."""

    @classmethod
    def join(cls, parts: Sequence["Surroundings"]) -> "Surroundings":
        return cls(
            Stretch.join([part.stretch for part in parts]),
            np.concatenate([part.loudness for part in parts]),
            np.concatenate([part.is_shot for part in parts]),
            np.concatenate([part.is_free for part in parts]),
            np.concatenate([part.is_passed_over for part in parts]),
        )

    def sample(self, count: int) -> Integers:
        """The loudest free frames, and an even spread, which alone would miss rare sounds."""
        free = np.flatnonzero(self.is_free)
        loudest = free[np.argsort(-self.loudness[free], kind="stable")[: count // 2]]
        return np.union1d(loudest, free[even_middles(len(free), count // 2)])


def surroundings(
    chosen: Chosen, levels: Levels, encoder: TargetEncoder, frames: float
) -> Iterator[Surroundings]:
    """About `frames` of one recording, nearest to its shots."""
    marked, shots = chosen.marked, levels.spans(chosen.shots)
    positives = levels.spans(marked.positives)
    end = int(positives.max())
    known = [
        positives + [-FLANK_FRAMES, FLANK_FRAMES],
        levels.spans(np.r_[marked.negatives, marked.unknown]),
    ]
    if marked.complete:
        stretches = np.array([[end, end + frames * SHARE_IF_COMPLETE]])
    else:
        margin = frames / (2 * len(shots))
        stretches = union(shots + [-margin, margin])
        # What the stretches share, or lose at the recording's start, is made up after the last.
        stretches[-1, 1] += max(0, frames - np.diff(stretches.clip(min=0)).sum()) / 2
    for first, last in stretches.astype(int).clip(0, levels.frames).tolist():
        if first == last:
            continue
        values, numbers = levels.read(first, last), np.arange(first, last)
        loudness = np.sort(values[:, 0])[:, -LOUD_BANDS:].mean(axis=1)
        is_free = ~is_inside(numbers, np.concatenate(known, dtype=float))
        yield Surroundings(
            encoder.skim(values),
            uniform_filter1d(loudness, SMOOTHING_FRAMES),
            is_inside(numbers, positives),
            is_free,
            is_free & (numbers < end),
        )


def is_inside(frames: Integers, spans: Floats | Integers) -> Flags:
    return overlaps(frames[:, None] + [0.5, 0.5], np.asarray(spans, dtype=float))
