"""Gives a tight clip the surroundings that it lacks.

PCEN, whitening and the measuring of a band all compare a call with the noise around it.
"""

import numpy as np
from scipy.ndimage import percentile_filter

from fiveshot.audio.samples import BLOCK_SAMPLES, Audio
from fiveshot.audio.spectrum import hann, power_spectrum
from fiveshot.core.arrays import Floats

LOOP_SAMPLES = 2**16
SHORTEST_WINDOW, LONGEST_WINDOW = 16, 512
# PCEN settles in about a second as it is heard, and a long call is heard faster.
MARGIN_SECONDS, MARGIN_CLIPS = 2, 32


class InNoise(Audio):
    """A clip between two long stretches of noise like its own."""

    def __init__(self, clip: Audio) -> None:
        self._clip = clip
        self._margin = MARGIN_SECONDS * clip.rate + MARGIN_CLIPS * clip.length
        self.name, self.rate, self.length = clip.name, clip.rate, clip.length + 2 * self._margin
        self.margin_seconds = self._margin / clip.rate
        samples = clip.read(0, min(max(clip.length, SHORTEST_WINDOW), BLOCK_SAMPLES))
        # The recorder's offset goes on too, or each end of the clip would click.
        self._loop = _noise_under(samples - samples.mean()) + samples.mean()

    def _read_inside(self, start: int, stop: int) -> Floats:
        samples = self._loop.take(np.arange(start, stop) % LOOP_SAMPLES)
        first, last = max(start, self._margin), min(stop, self._margin + self._clip.length)
        if first < last:
            clip = self._clip.read(first - self._margin, last - self._margin)
            samples[first - start : last - start] = clip
        return samples


def _noise_under(samples: Floats) -> Floats:
    """A seamless loop with the spectrum that is left once the call is taken out."""
    window = int(np.clip(len(samples) // 16 * 2, SHORTEST_WINDOW, LONGEST_WINDOW))
    power = power_spectrum(samples, window, window // 2, window, window // 2 + 1)
    # A sweep leaves each bin for most of the time; a steady tone leaves the bins beside it.
    steady = np.quantile(power, 0.25, axis=0) / -np.log(0.75)
    floor = np.minimum(steady, percentile_filter(steady, 50, 1 + len(steady) // 4))
    shares = np.fft.rfftfreq(LOOP_SAMPLES)
    density = np.interp(shares, np.fft.rfftfreq(window), floor / np.square(hann(window)).sum())
    white = np.fft.rfft(np.random.default_rng(0).standard_normal(LOOP_SAMPLES))
    return np.fft.irfft(white * np.sqrt(density)).astype(np.float32)
