"""Any stretch of a recording's noise-relative levels, on demand and in bounded memory."""

import math
from collections import OrderedDict
from dataclasses import replace

import numpy as np

from fiveshot.audio.samples import Audio
from fiveshot.core.arrays import Floats, Integers, Intervals
from fiveshot.methods.adaptive.front_end.bands import (
    BandPower,
    BandSettings,
    Scale,
    band_edges,
    log_levels,
)

# A tile's noise floor depends on this many tiles to each side.
FLOOR_CONTEXT_TILES = 2
TILES_READ_AT_ONCE = 4
READS_REMEMBERED = 128
# People draw tight boxes, and later calls stray from them.
BAND_MARGIN = 1.25
# What plain noise reads as; bands outside the user's bounds are held there.
NOISE_LEVEL = 0.9
# The ceiling comes down to this many times the shots' top frequency, if that at least halves it.
HEADROOM = 4
# A band is the shots' if they raise it by this share of their strongest band's rise.
OWN_BAND_RISE = 0.25


class Levels:
    """Any stretch has the values that it has in the whole recording."""

    def __init__(self, audio: Audio, scale: Scale, settings: BandSettings) -> None:
        self._power, self._settings = BandPower(audio, scale, settings), settings
        self._remembered: OrderedDict[int, Floats] = OrderedDict()
        self.frames, self.frame_seconds = self._power.frames, self._power.frame_seconds
        self.edges_hz = band_edges(settings.bands) * scale.ceiling_hz
        low, high = scale.band_hz or (0, math.inf)
        self._is_ignored = (self.edges_hz[2:] < low / BAND_MARGIN) | (
            self.edges_hz[:-2] > high * BAND_MARGIN
        )

    def spans(self, intervals: Intervals) -> Integers:
        """(first, last) frames, inside the recording and at least one frame long."""
        first, last = np.round(intervals / self.frame_seconds).astype(int).T
        first = first.clip(0, self.frames - 1)
        return np.column_stack([first, last.clip(first + 1, self.frames)])

    def peak(self, spans: Integers) -> float:
        return max(float(self._joined(first, last).max()) for first, last in spans.tolist())

    def read(self, first: int, last: int, shot_peak: float) -> Floats:
        tile = self._settings.floor_frames
        start = max(0, first // tile - FLOOR_CONTEXT_TILES) * tile
        stop = min(self.frames, (math.ceil(last / tile) + FLOOR_CONTEXT_TILES) * tile)
        wanted = slice(first - start, last - start)
        levels = log_levels(self._joined(start, stop), self._settings, shot_peak, wanted)
        levels[:, self._is_ignored] = NOISE_LEVEL
        return levels

    def _joined(self, first: int, last: int) -> Floats:
        size = TILES_READ_AT_ONCE * self._settings.floor_frames
        starts = range(first - first % size, last, size)
        for start in starts:
            if start not in self._remembered:
                self._remembered[start] = self._power.read(start, min(start + size, self.frames))
            self._remembered.move_to_end(start)
        joined = np.concatenate([self._remembered[start] for start in starts])
        while len(self._remembered) > READS_REMEMBERED:
            self._remembered.popitem(last=False)
        return joined[first % size :][: last - first]


def top_frequency(levels: Levels, marks: Intervals) -> float:
    """The upper edge of the highest band in which the shots stand out from their surroundings."""
    spans = levels.spans(marks)
    peak, rises = levels.peak(spans), []
    for first, last in spans.tolist():
        start = max(0, first - 4 * (last - first))
        around = levels.read(start, min(levels.frames, last + 4 * (last - first)), peak)
        rises.append(around[first - start : last - start].mean(0) - np.median(around, axis=0))
    rise = np.mean(rises, axis=0)
    is_own = rise >= OWN_BAND_RISE * rise.max() if rise.max() > 0 else np.ones(len(rise), bool)
    return float(levels.edges_hz[2:][is_own].max())


def attuned(
    audio: Audio, marks: Intervals, band_hz: tuple[float, float] | None, settings: BandSettings
) -> tuple[Scale, Levels]:
    """The scale for these shots. A low call in a wide recording gets a lower ceiling."""
    scale = replace(Scale.following(marks, audio.rate / 2, settings), band_hz=band_hz)
    levels = Levels(audio, scale, settings)
    ceiling = HEADROOM * (band_hz[1] if band_hz else top_frequency(levels, marks))
    if ceiling > scale.ceiling_hz / 2:
        return scale, levels
    scale = replace(scale, ceiling_hz=ceiling)
    return scale, Levels(audio, scale, settings)
