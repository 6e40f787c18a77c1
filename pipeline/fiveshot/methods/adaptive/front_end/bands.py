"""The adaptive front end: time follows the shots, and level follows the noise.

A 5 ms bat call and a 1 s whale call both come out a dozen frames long, in the same bands, as
power relative to each band's running noise floor. Arrays are (frames, bands).
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt

from fiveshot.audio.samples import BLOCK_SAMPLES, Audio
from fiveshot.audio.spectrum import power_spectrum
from fiveshot.core.arrays import Flags, Floats, Intervals
from fiveshot.core.settings import Settings

LONGEST_SHOT_FRAMES = 1024
WINDOW_FRAMES = 2.5
LARGEST_HOP = 0.6  # of a window
# The band axis is linear below this share of the ceiling, and logarithmic above.
KNEE = 1 / 16
# No floor lies further than this below the shots: beneath it is only leakage and rounding.
DYNAMIC_RANGE = 1e-7


class BandSettings(Settings):
    frames_per_shot: PositiveFloat = 12
    bands: int = Field(default=64, ge=16, multiple_of=4)
    shortest_window: PositiveInt = 32
    longest_window: PositiveInt = 512
    floor_frames: int = Field(default=256, ge=16, multiple_of=2)
    floor_quantile: float = Field(default=0.15, gt=0, lt=1)


@dataclass(frozen=True)
class Scale:
    """What a frame and the top band stand for. It holds at any sample rate."""

    frame_seconds: float
    ceiling_hz: float
    band_hz: tuple[float, float] | None = None
    """If given, all that lies outside these frequencies is ignored."""

    @classmethod
    def following(cls, shots: Intervals, ceiling_hz: float, settings: BandSettings) -> "Scale":
        lengths = np.diff(shots)
        seconds = max(
            np.median(lengths) / settings.frames_per_shot, lengths.max() / LONGEST_SHOT_FRAMES
        )
        return cls(float(seconds), ceiling_hz)


def band_edges(bands: int) -> Floats:
    """The band centres as shares of the ceiling, with one more at each end."""
    return KNEE * np.expm1(np.arange(-0.5, bands + 1) / bands * np.log1p(1 / KNEE))


@lru_cache(maxsize=16)
def _filterbank(bands: int, fft: int, ceiling_bin: float) -> Floats:
    edges = band_edges(bands) * ceiling_bin
    bins = np.arange(min(fft // 2, math.ceil(edges[-1])) + 1)[:, None]
    below, above = np.maximum(np.diff(edges), 1)[:-1], np.maximum(np.diff(edges), 1)[1:]
    offset = bins - edges[1:-1]
    weights = np.maximum(0, 1 - np.maximum(-offset / below, offset / above))
    return (weights / np.maximum(weights.sum(axis=0), 1e-9)).astype(np.float32)


class BandPower:
    """The band power of any stretch of a recording. Frame i spans i to i + 1 `frame_seconds`."""

    def __init__(self, audio: Audio, scale: Scale, settings: BandSettings) -> None:
        self._audio = audio
        step = scale.frame_seconds * audio.rate
        oversampling = audio.rate / 2 / scale.ceiling_hz
        window = np.clip(
            WINDOW_FRAMES * step / oversampling, settings.shortest_window, settings.longest_window
        )
        self._window = max(4, round(window * oversampling))
        self._fft = 2 ** math.ceil(math.log2(self._window))
        self._pooled = math.ceil(step / (LARGEST_HOP * self._window))
        self._hop = max(1, round(step / self._pooled))
        self._filters = _filterbank(settings.bands, self._fft, self._fft / 2 / oversampling)
        self._step = self._hop * self._pooled
        self.frame_seconds = self._step / audio.rate
        self.frames = math.ceil(audio.length / self._step)

    def read(self, first: int, last: int) -> Floats:
        frames_per_block = max(1, BLOCK_SAMPLES // self._step)
        starts = range(first, last, frames_per_block)
        return np.concatenate([self._block(i, min(i + frames_per_block, last)) for i in starts])

    def _block(self, first: int, last: int) -> Floats:
        lead = (self._window - self._hop) // 2
        start, stop = first * self._step - lead, last * self._step - self._hop + self._window - lead
        samples = self._audio.read(start, stop)
        power = power_spectrum(samples, self._window, self._hop, self._fft, len(self._filters))
        if self._pooled > 1:
            power = power.reshape(last - first, self._pooled, -1).mean(axis=1)
        # Scaled so that one sound has the same power at any sample rate.
        return power @ self._filters / np.float32(self._window**2)


def tile_floor(power: Floats, quantile: float) -> Floats:
    """A low quantile of each band, over pairs of frames, leaving out digital silence."""
    sounding = power[power.any(axis=1)]
    if len(sounding) < 2:
        return power.max(axis=0)
    pairs = (sounding[:-1:2] + sounding[1::2]) / 2
    return np.sort(pairs.T.copy())[:, int(quantile * len(pairs))]


def log_levels(
    power: Floats, settings: BandSettings, shot_peak: float, wanted: slice = slice(None)
) -> Floats:
    """log(1 + power / floor), where the floor is the median of three tiles, interpolated.

    The result for a tile is final once `power` reaches two whole tiles to each side of it.
    """
    size = settings.floor_frames
    # A short last tile borrows frames from the one before it.
    tiles = [
        power[max(0, min(i, len(power) - size)) : i + size] for i in range(0, len(power), size)
    ]
    floors = np.stack([tile_floor(tile, settings.floor_quantile) for tile in tiles])
    is_sounding = floors.max(axis=1, keepdims=True) > 0
    floors = np.log(floors + np.float32(DYNAMIC_RANGE * shot_peak + 1e-30))
    floors = np.median([floors, *_neighbours(floors, is_sounding)], axis=0)
    before, after = (side[:, None] - floors[:, None] for side in _neighbours(floors, is_sounding))
    first, last, _ = wanted.indices(len(power))
    met = slice(first // size, math.ceil(last / size))
    outwards = (np.arange(size // 2, dtype=np.float32)[:, None] + 0.5) / size
    ramps = np.concatenate([outwards[::-1] * before[met], outwards * after[met]], axis=1)
    log_floor = (floors[met, None] + ramps).reshape(-1, settings.bands)[first % size :]
    # Without AVX-512, NumPy's log1p takes six times as long as this.
    return np.log(1 + power[wanted] / np.exp(log_floor[: last - first]))


def _neighbours(floors: Floats, is_sounding: Flags) -> list[Floats]:
    """Each tile's previous and next floor, or its own beside silence and at the ends."""
    tiles = np.arange(len(floors))
    sides = [(tiles + step).clip(0, len(floors) - 1) for step in (-1, 1)]
    return [np.where(is_sounding[side], floors[side], floors) for side in sides]
