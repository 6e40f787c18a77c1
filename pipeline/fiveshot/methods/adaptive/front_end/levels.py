"""Any stretch of a recording's noise-relative levels, on demand and in bounded memory."""

import numpy as np

from fiveshot.audio.samples import Audio
from fiveshot.core.arrays import Floats, Integers, Intervals
from fiveshot.core.recent import RecentBlocks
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
        self.frames = self._power.frames
        self._recent_power, self._recent_levels = (
            RecentBlocks(self.frames, settings.floor_frames, TILES_REMEMBERED) for _ in range(2)
        )

    def spans(self, seconds: Intervals) -> Integers:
        """(first, last) frames, inside the recording and at least one frame long."""
        first, last = np.round((seconds - self._origin_seconds) / self._frame_seconds).astype(int).T
        first = first.clip(0, self.frames - 1)
        return np.column_stack([first, last.clip(first + 1, self.frames)])

    def read(self, first: int, last: int) -> Floats:
        """(frames, planes, bands)"""
        return self._recent_levels.read(first, last, self._whole_tiles)

    def _whole_tiles(self, first: int, last: int) -> Floats:
        context = FLOOR_CONTEXT_TILES * self._settings.floor_frames
        start, stop = max(0, first - context), min(self.frames, last + context)
        power = self._recent_power.read(start, stop, self._power.read)
        return running_levels(power, self._settings, slice(first - start, last - start))


class ClipLevels(Levels):
    """A call that was cut out of its recording, with plain noise put back on each side."""

    def __init__(self, audio: Audio, scale: Scale, settings: BandSettings) -> None:
        super().__init__(audio, scale, settings)
        levels = clip_levels(self._power.read(0, self.frames), settings)
        padding = ((CLIP_PADDING_FRAMES, CLIP_PADDING_FRAMES), (0, 0), (0, 0))
        self._padded = np.pad(levels, padding, constant_values=NOISE_LEVEL)
        self._origin_seconds = -CLIP_PADDING_FRAMES * scale.frame_seconds
        self.frames = len(self._padded)

    def read(self, first: int, last: int) -> Floats:
        return self._padded[first:last]
