"""Several channels as one, without cancelling any sound.

A plain average loses a call that reaches two channels in opposite phase: everywhere if one is wired
the other way round, and at some frequencies if the microphones stand apart. So at those times and
frequencies, and only there, a channel is subtracted instead of added.
"""

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from fiveshot.audio.spectrum import hann
from fiveshot.core.arrays import Floats

HOP = 256
WINDOW = 2 * HOP
# A sample depends on the two windows over it, and they on their neighbours.
MARGIN = 2 * HOP
# Subtracting must at least double the power: (1 + 1/3) / (1 - 1/3) = 2.
OPPOSED_CORRELATION = -1 / 3
# Stays inside the processor's cache.
BATCH_SAMPLES = 2**16


def mix(samples: Floats) -> Floats:
    """(samples, channels) as (samples,), less a `MARGIN` at each end.

    The length is a multiple of `HOP`. Stretches that start on such multiples agree where they meet.
    """
    starts = range(0, len(samples) - 2 * MARGIN, BATCH_SAMPLES)
    return np.concatenate([_mix(samples[at : at + BATCH_SAMPLES + 2 * MARGIN]) for at in starts])


def _mix(samples: Floats) -> Floats:
    channels = np.ascontiguousarray(samples.T)
    if (channels[1:] == channels[0]).all():
        return channels[0, MARGIN:-MARGIN]
    taper = np.sqrt(hann(WINDOW))
    total, *others = scipy.fft.rfft(sliding_window_view(channels, WINDOW, 1)[:, ::HOP] * taper)
    subtracted = np.zeros_like(total)
    for spectrum in others:
        # Below zero where the correlation is below the limit.
        agreement = 2 * _dot(total, spectrum)
        agreement -= OPPOSED_CORRELATION * (_dot(total, total) + _dot(spectrum, spectrum))
        opposed = spectrum * (_neighbourhood_sum(agreement) < 0)
        subtracted += opposed
        if spectrum is not others[-1]:
            total += spectrum - 2 * opposed
    windows = scipy.fft.irfft(subtracted[1:-1]) * taper
    correction = (windows[:-1, HOP:] + windows[1:, :HOP]).ravel()
    return (channels[:, MARGIN:-MARGIN].sum(axis=0) - 2 * correction) / len(channels)


def _dot(first: Floats, second: Floats) -> Floats:
    return first.real * second.real + first.imag * second.imag


def _neighbourhood_sum(values: Floats) -> Floats:
    """Over three windows and three bins of (windows, bins), so that noise seldom looks opposed."""
    in_time = values.copy()
    in_time[1:] += values[:-1]
    in_time[:-1] += values[1:]
    total = in_time.copy()
    total[:, 1:] += in_time[:, :-1]
    total[:, :-1] += in_time[:, 1:]
    return total
