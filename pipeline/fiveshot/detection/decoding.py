"""From scores to events. Every duration is a multiple of the shots' own."""

import math
from typing import Self

import numpy as np
import scipy
from pydantic import Field, NonNegativeFloat, PositiveFloat

from fiveshot.core.arrays import Floats
from fiveshot.core.intervals import lengths, run_starts
from fiveshot.core.model_file import ModelFile
from fiveshot.core.settings import Settings
from fiveshot.detection.events import LOWEST_SCORE, Events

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
    peak_spread: NonNegativeFloat | None = None
    """If the shots' log lengths deviate less, each peak is one event as long as the median shot."""

    @classmethod
    def of(cls, model: ModelFile, threshold: float | None = None) -> Self:
        override = {} if threshold is None else {"threshold": threshold}
        return cls.parse(model.settings.get("decoding", {}) | override, "decoding")

    @property
    def for_candidates(self) -> Self:
        """With the lowest threshold, unless the threshold also decides where events begin."""
        is_shaping = self.merge_gap is not None
        return self if is_shaping else self.model_copy(update={"threshold": LOWEST_SCORE})


def decode(scores: Events, shot_seconds: Floats, settings: DecodingSettings) -> Events:
    """Events in onset order, each with its mean score as its confidence."""
    median = float(np.median(shot_seconds))
    if settings.peak_spread is not None and np.log(shot_seconds).std() < settings.peak_spread:
        peaks = _peaks(scores, median)
        return peaks[peaks.scores >= settings.threshold]
    events = scores[scores.scores >= settings.threshold]
    if settings.merge_gap is not None:
        events = _merged(events, settings.merge_gap * median + TOUCHING_SECONDS)
    if settings.longest is not None:
        events = _cut(events, settings.longest * shot_seconds.max(), median)
    return events[lengths(events.times) >= settings.shortest * shot_seconds.min()]


def _peaks(cells: Events, event_seconds: float) -> Events:
    """An event at each peak of the scores of evenly spaced cells. Missing cells score 0."""
    if not len(cells):
        return cells
    hop = float(np.median(lengths(cells.times)))
    span = max(1.0, event_seconds / hop)
    # Long silences are shortened, so that memory follows the cells and not the recording.
    steps = np.diff(cells.middles, prepend=-np.inf) / hop
    places = np.cumsum(steps.clip(1, 2 * span).round().astype(int))
    curve = np.zeros(places[-1] + 2 * math.ceil(span))
    curve[places] = cells.scores
    if (width := int(span) // 2 * 2 - 1) > 1:
        curve = np.convolve(curve, np.full(width, 1 / width))[width // 2 :]
    peaks, _ = scipy.signal.find_peaks(curve, distance=span)
    # The top of the parabola through three scores places an event more finely than the grid.
    before, top, after = curve[peaks - 1], curve[peaks], curve[peaks + 1]
    tops = peaks + (after - before) / np.maximum(2 * (2 * top - before - after), 1e-12)
    nearest = np.interp(tops, places, np.arange(len(cells))).round().astype(int)
    middles = cells.middles[nearest] + (tops - places[nearest]) * hop
    times = middles[:, None] + [-event_seconds / 2, event_seconds / 2]
    # All that is known here of the recording's ends is that they lie outside the cells.
    times = times.clip(cells.times[0, 0], cells.times[-1, 1])
    return Events(times, top.clip(max=1), cells.features[nearest])


def _merged(parts: Events, gap: float) -> Events:
    firsts, seconds = np.flatnonzero(run_starts(parts.times, gap)), lengths(parts.times)
    covered = np.add.reduceat(seconds, firsts)
    features = np.add.reduceat(parts.features * seconds[:, None], firsts) / covered[:, None]
    return Events(
        np.column_stack([parts.times[firsts, 0], np.maximum.reduceat(parts.times[:, 1], firsts)]),
        np.add.reduceat(parts.scores * seconds, firsts) / covered,
        features.astype(parts.features.dtype),
    )


def _cut(events: Events, longest: float, piece: float) -> Events:
    seconds = lengths(events.times)
    counts = np.where(seconds > longest, np.maximum(1, np.round(seconds / piece)), 1).astype(int)
    whole = np.repeat(np.arange(len(events)), counts)
    pieces, size = events[whole], (seconds / counts)[whole]
    position = np.arange(len(pieces)) - (np.cumsum(counts) - counts)[whole]
    pieces.times[:, 1] -= (counts[whole] - 1 - position) * size
    pieces.times[:, 0] += position * size
    return pieces
