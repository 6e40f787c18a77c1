"""From scored intervals to events. Every duration is a multiple of the shots' own."""

from typing import Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat

from fiveshot.core.arrays import ScoredIntervals
from fiveshot.core.intervals import lengths, overlaps, run_starts
from fiveshot.core.model_file import ModelFile
from fiveshot.core.settings import Settings
from fiveshot.detection.method import LOWEST_SCORE
from fiveshot.detection.shots import Shots

# Neighbouring windows touch, but for rounding.
TOUCHING_SECONDS = 1e-9


class DecodingSettings(Settings):
    threshold: float = Field(default=0.5, ge=LOWEST_SCORE, le=1)
    merge_gap: NonNegativeFloat | None = 0
    """Join intervals this close, in median shots. Null for a method that scores whole events."""
    shortest: NonNegativeFloat = 0.5
    """Drop events under this multiple of the shortest shot."""
    longest: PositiveFloat | None = None
    """Cut events over this multiple of the longest shot into pieces of about the median shot."""

    @classmethod
    def of(cls, model: ModelFile, threshold: float | None = None) -> Self:
        override = {} if threshold is None else {"threshold": threshold}
        return cls.parse(model.settings.get("decoding", {}) | override, "decoding")


def decode(scores: ScoredIntervals, shots: Shots, settings: DecodingSettings) -> ScoredIntervals:
    """Events in onset order, each with its mean score as its confidence."""
    events = scores[scores[:, 2] >= settings.threshold]
    if settings.merge_gap is not None:
        events = _merged(events, settings.merge_gap * shots.median_seconds + TOUCHING_SECONDS)
    if settings.longest is not None:
        events = _cut(events, settings.longest * lengths(shots.marks).max(), shots.median_seconds)
    kept: ScoredIntervals = events[
        lengths(events) >= settings.shortest * lengths(shots.marks).min()
    ]
    return kept


def without_shots(events: ScoredIntervals, shots: Shots) -> ScoredIntervals:
    """Leave out events whose middle is in a shot: the user has those already."""
    middles = np.repeat(events[:, :2].mean(axis=1, keepdims=True), 2, axis=1)
    return events[~overlaps(middles, shots.marks)]


def _merged(intervals: ScoredIntervals, gap: float) -> ScoredIntervals:
    firsts = np.flatnonzero(run_starts(intervals, gap))
    covered = np.add.reduceat(lengths(intervals), firsts)
    confidence = np.add.reduceat(intervals[:, 2] * lengths(intervals), firsts) / covered
    ends = np.maximum.reduceat(intervals[:, 1], firsts)
    return np.column_stack([intervals[firsts, 0], ends, confidence])


def _cut(events: ScoredIntervals, longest: float, piece: float) -> ScoredIntervals:
    is_long = lengths(events) > longest
    counts = np.where(is_long, np.maximum(1, np.round(lengths(events) / piece)), 1).astype(int)
    pieces, size = np.repeat(events, counts, axis=0), np.repeat(lengths(events) / counts, counts)
    position = np.arange(len(pieces)) - np.repeat(np.cumsum(counts) - counts, counts)
    pieces[:, 1] -= (np.repeat(counts, counts) - 1 - position) * size
    pieces[:, 0] += position * size
    return pieces
