"""Band power on a grid that follows the shots, whatever the recording's sample rate.

A 5 ms bat call and a 1 s whale call both come out a dozen frames long, in much the same bands.

Power and levels are shaped (frames, planes, bands). A long frame pools several windows, and has
two planes: their compressed mean, which one knock cannot swamp, and their plain mean, which
exceeds it where the sound flutters within the frame. A frame of one window has one plane.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view
from pydantic import Field, PositiveFloat, PositiveInt

from fiveshot.audio.samples import BLOCK_SAMPLES, Audio
from fiveshot.audio.spectrum import BATCH_SAMPLES, hann
from fiveshot.core.arrays import Floats
from fiveshot.core.settings import Settings

WINDOW_FRAMES = 2.5
LARGEST_HOP_WINDOWS = 0.6
# The band axis is linear below this share of the ceiling, and logarithmic above.
KNEE = 1 / 16
# People draw tight boxes, and later calls stray from them by this share of a box's height.
BOX_MARGIN = 0.3


class BandSettings(Settings):
    frames_per_shot: PositiveFloat = 12
    bands: int = Field(default=64, ge=16, multiple_of=4)
    shortest_window: PositiveInt = 16
    """In samples at twice the ceiling, as is the longest."""
    longest_window: PositiveInt = 512
    pooling_exponent: float = Field(default=0.3, gt=0, le=1)
    """A long frame averages its windows' power to this exponent."""
    headroom: PositiveFloat = 2
    """The ceiling is about this many times the shots' top frequency,"""
    highest_ceiling: PositiveFloat = 4
    """and at most this many times the highest that their recordings can hold."""
    floor_frames: int = Field(default=256, ge=16, multiple_of=2)
    floor_quantile: float = Field(default=0.15, gt=0, lt=1)


@dataclass(frozen=True)
class Scale:
    """What a frame and the top band stand for."""

    frame_seconds: float
    ceiling_hz: float
    band_hz: tuple[float, float] | None = None
    """If given, all that lies outside these frequencies is ignored."""


def band_edges(bands: int) -> Floats:
    """The band centres as shares of the ceiling, with one more at each end."""
    return KNEE * np.expm1(np.arange(-0.5, bands + 1) / bands * np.log1p(1 / KNEE))


@lru_cache(maxsize=32)
def _filterbank(scale: Scale, bands: int, window: int, rate: int) -> Floats:
    """Triangles (bins, bands). A band that is ignored, or that the rate cannot hold, is empty."""
    bin_hz = rate / window
    edges = band_edges(bands) * scale.ceiling_hz / bin_hz
    centres, widths = edges[1:-1].clip(min=1), np.diff(edges).clip(min=1)
    bins = np.arange(min(window // 2, math.ceil(edges[-1])) + 1)[:, None]
    weights = np.maximum(
        0, 1 - np.maximum((centres - bins) / widths[:-1], (bins - centres) / widths[1:])
    )
    is_heard = centres <= window / 2
    if scale.band_hz:
        low, high = np.divide(scale.band_hz, bin_hz)
        margin = max(BOX_MARGIN * (high - low), 0.5)
        is_heard = is_heard & (bins >= low - margin) & (bins <= high + margin)
    # Scaled so that one sound has the same power at any sample rate.
    filters: Floats = is_heard * weights / weights.sum(axis=0).clip(min=1e-9) / window**2
    return filters.astype(np.float32)


def _fast_length(samples: float) -> int:
    """The nearest length that transforms quickly."""
    length = max(4, round(samples))
    shorter = scipy.fft.prev_fast_len(length, real=True)
    longer = scipy.fft.next_fast_len(length, real=True)
    return int(shorter if length - shorter < longer - length else longer)


class BandPower:
    """The band power of any stretch of a recording. Frame 0 begins at `origin_seconds`."""

    def __init__(
        self, audio: Audio, scale: Scale, settings: BandSettings, origin_seconds: float = 0
    ) -> None:
        self._audio, self._exponent = audio, settings.pooling_exponent
        limits = np.divide([settings.shortest_window, settings.longest_window], 2)
        window_seconds = np.clip(WINDOW_FRAMES * scale.frame_seconds, *limits / scale.ceiling_hz)
        self._windows_a_frame = math.ceil(
            scale.frame_seconds / (LARGEST_HOP_WINDOWS * window_seconds)
        )
        self._window = _fast_length(window_seconds * audio.rate)
        self._hop = scale.frame_seconds * audio.rate / self._windows_a_frame
        self._first_start = origin_seconds * audio.rate + (self._hop - self._window) / 2
        self._filters = _filterbank(scale, settings.bands, self._window, audio.rate)
        self.frames = max(1, math.ceil((audio.seconds - origin_seconds) / scale.frame_seconds))

    def read(self, first: int, last: int) -> Floats:
        size = max(1, int(BLOCK_SAMPLES / (self._hop * self._windows_a_frame)))
        return np.concatenate(
            [self._block(at, min(at + size, last)) for at in range(first, last, size)]
        )

    def _block(self, first: int, last: int) -> Floats:
        numbers = np.arange(first * self._windows_a_frame, last * self._windows_a_frame)
        starts = np.round(self._first_start + numbers * self._hop).astype(int)
        # Windows stay inside the recording, or its ends would sound like clicks.
        starts = starts.clip(0, max(0, self._audio.length - self._window))
        stop = int(starts[-1]) + self._window
        samples = self._audio.read(int(starts[0]), stop)
        if (missing := stop - self._audio.length) > 0:
            samples[-missing:] = samples[:-missing].mean()
        windows, size = sliding_window_view(samples, self._window), BATCH_SAMPLES // self._window
        batches = np.split(starts - starts[0], range(max(1, size), len(starts), max(1, size)))
        power = np.concatenate([self._band_power(windows[batch]) for batch in batches])
        power = power.reshape(last - first, self._windows_a_frame, -1)
        if self._windows_a_frame == 1:
            return power
        compressed = (power**self._exponent).mean(axis=1) ** (1 / self._exponent)
        return np.stack([compressed, power.mean(axis=1)], axis=1)

    def _band_power(self, windows: Floats) -> Floats:
        windows *= hann(self._window)
        spectrum = scipy.fft.rfft(windows)[:, : len(self._filters)]
        # Under a Hann window, a DC offset falls in the first two bins alone, in this ratio.
        spectrum[:, 1] += spectrum[:, 0] / 2
        spectrum[:, 0] = 0
        power: Floats = np.abs(spectrum) ** 2 @ self._filters
        return power
