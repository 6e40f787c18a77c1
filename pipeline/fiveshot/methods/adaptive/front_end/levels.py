"""Any stretch of a recording's noise-relative levels, on demand and in bounded memory."""

import math
from collections import OrderedDict

import numpy as np

from fiveshot.audio.samples import Audio
from fiveshot.core.arrays import Floats, Integers, Intervals
from fiveshot.methods.adaptive.front_end.bands import BandPower, BandSettings, Scale
from fiveshot.methods.adaptive.front_end.floor import NOISE_LEVEL, clip_levels, running_levels

# A tile's noise floor depends on this many tiles to each side.
FLOOR_CONTEXT_TILES = 2
TILES_REMEMBERED = 40
CLIP_PADDING_FRAMES = 16


class Levels:
    """Any stretch has the values that it has in the whole recording.

    A frame begins exactly at `anchor_seconds`, so frame 0 may begin just before the recording.
    """

    def __init__(
        self, audio: Audio, scale: Scale, settings: BandSettings, anchor_seconds: float = 0
    ) -> None:
        self._origin_seconds = -(-anchor_seconds % scale.frame_seconds)
        self._power = BandPower(audio, scale, settings, self._origin_seconds)
        self._settings, self._frame_seconds = settings, scale.frame_seconds
        self._tiles: OrderedDict[int, Floats] = OrderedDict()
        self._latest_first = 0
        self._latest: Floats = np.empty(0, np.float32)
        self.frames = self._power.frames

    def spans(self, seconds: Intervals) -> Integers:
        """(first, last) frames, inside the recording and at least one frame long."""
        first, last = np.round((seconds - self._origin_seconds) / self._frame_seconds).astype(int).T
        first = first.clip(0, self.frames - 1)
        return np.column_stack([first, last.clip(first + 1, self.frames)])

    def read(self, first: int, last: int) -> Floats:
        """(frames, planes, bands)"""
        if not self._latest_first <= first <= last <= self._latest_first + len(self._latest):
            # Whole tiles are worked out, since the next read is often near.
            size = self._settings.floor_frames
            start, stop = first // size, math.ceil(last / size)
            tiles = range(
                max(0, start - FLOOR_CONTEXT_TILES),
                min(math.ceil(self.frames / size), stop + FLOOR_CONTEXT_TILES),
            )
            wanted = slice((start - tiles[0]) * size, (stop - tiles[0]) * size)
            self._latest = running_levels(self._tile_power(tiles), self._settings, wanted)
            self._latest_first = start * size
        return self._latest[first - self._latest_first : last - self._latest_first]

    def _tile_power(self, tiles: range) -> Floats:
        size = self._settings.floor_frames
        if missing := [tile for tile in tiles if tile not in self._tiles]:
            power = self._power.read(missing[0] * size, min(self.frames, (missing[-1] + 1) * size))
            for tile in missing:
                self._tiles[tile] = power[(tile - missing[0]) * size :][:size]
        for tile in tiles:
            self._tiles.move_to_end(tile)
        joined = np.concatenate([self._tiles[tile] for tile in tiles])
        while len(self._tiles) > TILES_REMEMBERED:
            self._tiles.popitem(last=False)
        return joined


class ClipLevels(Levels):
    """A call that was cut out of its recording, with plain noise put back on each side."""

    def __init__(self, audio: Audio, scale: Scale, settings: BandSettings) -> None:
        super().__init__(audio, scale, settings)
        levels = clip_levels(self._power.read(0, self.frames), settings)
        padding = ((CLIP_PADDING_FRAMES, CLIP_PADDING_FRAMES), (0, 0), (0, 0))
        self._latest = np.pad(levels, padding, constant_values=NOISE_LEVEL)
        self._origin_seconds = -CLIP_PADDING_FRAMES * scale.frame_seconds
        self.frames = len(self._latest)
