"""Band power on a grid that follows the shots, whatever the recording's sample rate.

A 5 ms bat call and a 1 s whale call both come out a dozen frames long, in much the same bands.

Power and levels are shaped (frames, planes, bands). A long frame pools several windows, and has
two planes: their compressed mean, which one knock cannot swamp, and their plain mean, which
exceeds it where the sound flutters within the frame. A frame of one window has one plane.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view
from pydantic import Field, PositiveFloat, PositiveInt

from fiveshot.audio.samples import BLOCK_SAMPLES, Audio
from fiveshot.audio.spectrum import hann
from fiveshot.core.arrays import Floats
from fiveshot.core.settings import Settings

WINDOW_FRAMES = 2.5
LARGEST_HOP_WINDOWS = 0.6
# Windows are transformed in batches that stay inside the processor's cache.
BATCH_SAMPLES = 2**16
# People draw tight boxes, and later calls stray from them by this share of a box's height.
BOX_MARGIN = 0.3


class BandSettings(Settings):
    frames_per_shot: PositiveFloat = 12
    bands: int = Field(default=48, ge=16, multiple_of=4)
    knee: PositiveFloat = 0.2
    """The band axis is linear below this share of the ceiling, and logarithmic above."""
    shortest_window: PositiveInt = 16
    """In samples at twice the ceiling, as is the longest."""
    longest_window: PositiveInt = 512
    pooling_exponent: float = Field(default=0.3, gt=0, le=1)
    """A long frame averages its windows' power to this exponent."""
    headroom: PositiveFloat = 1.5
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


def band_edges(settings: BandSettings) -> Floats:
    """The band centres as shares of the ceiling, with one more at each end."""
    places = np.arange(-0.5, settings.bands + 1) / settings.bands
    return settings.knee * np.expm1(places * np.log1p(1 / settings.knee))


@lru_cache(maxsize=32)
def _filterbank(scale: Scale, settings: BandSettings, window: int, rate: int) -> Floats:
    """Triangles (bins, bands). A band that is ignored, or that the rate cannot hold, is empty."""
    bin_hz = rate / window
    edges = band_edges(settings) * scale.ceiling_hz / bin_hz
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


def with_common_frames(scale: Scale, settings: BandSettings) -> Scale:
    """With the nearest of a few frame lengths, so that targets can share their windows' spectra.

    Long frames hold a whole number of the longest hops, and shorter ones go in half octaves.
    """
    hop_seconds = LARGEST_HOP_WINDOWS * settings.longest_window / 2 / scale.ceiling_hz
    hops = scale.frame_seconds / hop_seconds
    hops = round(hops) if hops > 2 else 2 ** (round(2 * math.log2(hops)) / 2)
    return replace(scale, frame_seconds=hops * hop_seconds)


@dataclass(frozen=True)
class _Windows:
    """Evenly spaced windows of a recording. Lengths are in samples."""

    length: int
    hop: float
    first_start: float
    bins: int

    def power(self, audio: Audio, first: int, last: int) -> Floats:
        """(windows, bins)"""
        starts = np.round(self.first_start + np.arange(first, last) * self.hop).astype(int)
        # Windows stay inside the recording, or its ends would sound like clicks.
        starts = starts.clip(0, max(0, audio.length - self.length))
        stop = int(starts[-1]) + self.length
        samples = audio.read(int(starts[0]), stop)
        if (missing := stop - audio.length) > 0:
            samples[-missing:] = samples[:-missing].mean()
        every, size = sliding_window_view(samples, self.length), 1 + BATCH_SAMPLES // self.length
        power = np.empty((len(starts), self.bins), np.float32)
        for at in range(0, len(starts), size):
            windows = every[starts[at : at + size] - starts[0]]
            windows *= hann(self.length)
            spectrum = scipy.fft.rfft(windows)
            # Under a Hann window, a DC offset falls in the first two bins alone, in this ratio.
            spectrum[:, 1] += spectrum[:, 0] / 2
            spectrum[:, 0] = 0
            np.square(np.abs(spectrum[:, : self.bins]), out=power[at : at + size])
        return power


class BandPower:
    """The band power of any stretch of a recording. Frame 0 begins at `origin_seconds`."""

    def __init__(
        self, audio: Audio, scale: Scale, settings: BandSettings, origin_seconds: float = 0
    ) -> None:
        limits = np.divide([settings.shortest_window, settings.longest_window], 2)
        window_seconds = np.clip(WINDOW_FRAMES * scale.frame_seconds, *limits / scale.ceiling_hz)
        # Rounding errors must neither add a window, nor tell equal hops apart.
        hops = round(scale.frame_seconds / (LARGEST_HOP_WINDOWS * window_seconds), 9)
        self._windows_a_frame = max(1, math.ceil(hops))
        hop = round(scale.frame_seconds * audio.rate / self._windows_a_frame, 9)
        length = _fast_length(window_seconds * audio.rate)
        self._filters = _filterbank(scale, settings, length, audio.rate)
        first_start = origin_seconds * audio.rate + (hop - length) / 2
        windows = _Windows(length, hop, first_start, len(self._filters))
        self._exponent = settings.pooling_exponent
        self._block_frames = max(1, int(BLOCK_SAMPLES / max(hop, 64) / self._windows_a_frame))
        self.frames = max(1, math.ceil((audio.seconds - origin_seconds) / scale.frame_seconds))
        self._spectra = audio.shared_spectra(windows, partial(windows.power, audio))

    def read(self, first: int, last: int) -> Floats:
        size = self._block_frames
        return np.concatenate(
            [self._block(at, min(at + size, last)) for at in range(first, last, size)]
        )

    def _block(self, first: int, last: int) -> Floats:
        count = self._windows_a_frame
        power = (self._spectra(first * count, last * count) @ self._filters).reshape(
            last - first, count, -1
        )
        if count == 1:
            return power
        compressed = (power**self._exponent).mean(axis=1) ** (1 / self._exponent)
        return np.stack([compressed, power.mean(axis=1)], axis=1)
