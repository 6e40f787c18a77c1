"""The short-time power spectrum under every front end."""

from functools import cache

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from fiveshot.core.arrays import Floats

# Windows are transformed in batches that stay inside the processor's cache.
BATCH_SAMPLES = 2**16


@cache
def hann(length: int) -> Floats:
    """The periodic Hann window."""
    return np.hanning(length + 1)[:-1].astype(np.float32)


def power_spectrum(samples: Floats, window: int, hop: int, fft: int, bins: int) -> Floats:
    """Power in the lowest `bins` bins of each whole window, shaped (windows, bins)."""
    windows = sliding_window_view(samples, window)[::hop]
    power = np.empty((len(windows), bins), np.float32)
    batch = max(1, BATCH_SAMPLES // fft)
    padded = np.zeros((min(batch, len(windows)), fft), np.float32)
    for first in range(0, len(windows), batch):
        part = windows[first : first + batch]
        np.multiply(part, hann(window), out=padded[: len(part), :window])
        spectrum = scipy.fft.rfft(padded[: len(part)])[:, :bins]
        np.add(spectrum.real**2, spectrum.imag**2, out=power[first : first + batch])
    return power
