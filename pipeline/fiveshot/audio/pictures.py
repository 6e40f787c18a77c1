"""Spectrograms for people to look at, from one call to a whole night.

The resolution follows from what is in view: a sound is blurred by as many pixels in time as in
frequency. So a 5 ms bat call, a whale's moan and an 11 s flight tone each look their sharpest.
"""

import io
import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from matplotlib.image import imsave
from scipy.fft import next_fast_len
from scipy.ndimage import gaussian_filter, median_filter

from fiveshot.audio.measurements import measure
from fiveshot.audio.samples import Audio
from fiveshot.audio.spectrum import power_spectrum
from fiveshot.core.arrays import Floats, Intervals

# A wider view is sampled, so that an hour takes no longer to draw than three minutes.
MOST_SAMPLES = 2**23
SHORTEST_WINDOW = 16
# A close-up is this many calls wide.
CONTEXT = 3
# Noise is never stretched over the colours, nor does a very loud call flatten the rest.
LEAST_RANGE_DB, MOST_RANGE_DB = (13, 26), 60
# A band that a filter or a codec emptied stays dark.
DEEPEST_FLOOR_DB = 30
HUM_DIMMING = 0.6


@dataclass(frozen=True)
class View:
    """What a picture shows, in seconds and Hz. Time may reach past the recording's ends."""

    start: float
    end: float
    low_hz: float
    high_hz: float

    @classmethod
    def around(
        cls, start: float, end: float, band_hz: tuple[float, float], usual_seconds: float = 0
    ) -> Self:
        """A close-up. Calls of about the usual length share one scale, to be compared by eye."""
        half = max(CONTEXT * usual_seconds, (1.5 if usual_seconds else CONTEXT) * (end - start)) / 2
        return cls((start + end) / 2 - half, (start + end) / 2 + half, *band_hz)


def call_band(audio: Audio, calls: Intervals) -> tuple[float, float]:
    """The frequencies that these calls usually lie between, in Hz."""
    bounds = measure(audio, calls)[["LowFreq", "HighFreq"]]
    # A call that is too faint to measure is given the whole band.
    low, high = bounds[bounds["HighFreq"] - bounds["LowFreq"] < audio.rate / 2].median()
    return (float(low), float(high)) if low < high else (0, audio.rate / 2)


def band_to_show(band_hz: tuple[float, float], highest_hz: float) -> tuple[float, float]:
    """A call's band with room around it, for a harmonic and for what tells look-alikes apart."""
    low, high = band_hz
    room = max(0.6 * (high - low), 0.4 * high)
    top = min(high + room, highest_hz)
    return (low - room if top / 8 < low - room < top else 0), top


def is_sampled(audio: Audio, view: View) -> bool:
    """Whether the view is so wide that its picture skips some of the sound."""
    return (view.end - view.start) * audio.rate > MOST_SAMPLES


def spectrogram(audio: Audio, view: View, width: int, height: int) -> Floats:
    """Decibels, shaped (height, width), lowest row first; NaN where the recording has nothing.

    A pixel keeps the loudest that it covers, so that brief calls show in a wide view.
    """
    seconds, hertz = view.end - view.start, view.high_hz - view.low_hz
    sampled = is_sampled(audio, view)
    times = view.start + seconds * (np.arange(width) + 0.5) / width
    frequencies = view.low_hz + hertz * (np.arange(height) + 0.5) / height
    is_recorded = (frequencies <= audio.rate / 2)[:, None] & (times >= 0) & (times <= audio.seconds)
    if not sampled and (halvings := int(math.log2(max(1, audio.rate / (2.5 * view.high_hz))))):
        audio = audio.resampled(max(1, audio.rate >> halvings))

    column = seconds * audio.rate / width
    balanced = 2 * math.sqrt(seconds * height / (hertz * width)) * audio.rate
    # A longer window resolves more rows than there are, and only dims brief calls.
    finest = 2 * height / hertz * audio.rate
    window = max(SHORTEST_WINDOW, round(min(balanced, finest, MOST_SAMPLES / width)))
    fft = next_fast_len(max(window, min(4 * window, round(finest / 2))), real=True)
    hop = window // 2
    length = window + hop * int(max(0, min(column, MOST_SAMPLES / width - window + hop)) // hop)
    firsts = np.round(times * audio.rate - length / 2).astype(int)
    if sampled:
        stretches = (_centred(audio, first, first + length) for first in firsts.tolist())
    else:
        samples = _centred(audio, int(firsts[0]), int(firsts[-1]) + length)
        stretches = (samples[first : first + length] for first in firsts - firsts[0])
    bins = min(fft // 2 + 1, int(view.high_hz * fft / audio.rate) + 2)
    power = np.array([power_spectrum(s, window, hop, fft, bins).max(axis=0) for s in stretches])

    position = np.minimum(frequencies * fft / audio.rate, bins - 1)
    below, share = position.astype(int), position % 1
    # Evening out the speckle of noise lets a long, faint tone show. On a root of the power, so that
    # loud calls do not spread.
    decibels = 40 * np.log10(gaussian_filter(power**0.25, (0.8, 0.5), mode="nearest") + 1e-5)
    rows = (1 - share) * decibels[:, below] + share * decibels[:, np.minimum(below + 1, bins - 1)]
    return np.where(is_recorded, rows.T, np.nan)


def picture(audio: Audio, view: View, width: int, height: int, quality: int = 88) -> bytes:
    """A JPEG of the view, in which brightness is level above the background."""
    levels = _above_background(spectrogram(audio, view, width, height))
    lower, median, peak = np.percentile(levels, [15, 50, 99.95])
    speckle = median - lower
    loudest = max(np.clip(4.5 * speckle, *LEAST_RANGE_DB), peak)
    jpeg, options = io.BytesIO(), {"quality": quality}
    quietest = max(min(speckle / 3, 2), loudest - MOST_RANGE_DB)
    imsave(jpeg, levels, quietest, loudest, "magma", "jpeg", "lower", pil_kwargs=options)
    return jpeg.getvalue()


def _centred(audio: Audio, first: int, last: int) -> Floats:
    """Samples without their DC offset, which would draw a click at each end of the recording."""
    samples = audio.read(first, last)
    if len(inside := samples[max(0, -first) : max(0, audio.length - first)]):
        inside -= inside.mean()
    return samples


def _above_background(decibels: Floats) -> Floats:
    """Each row less the noise at its frequency, or rumble would drown the calls."""
    rows, columns = np.isfinite(decibels).any(axis=1), np.isfinite(decibels).any(axis=0)
    levels = np.zeros_like(decibels)
    if rows.any():
        recorded = decibels[np.ix_(rows, columns)]
        steady = np.percentile(recorded, 25, axis=1)
        smooth = median_filter(steady, len(recorded) // 4 | 1, mode="nearest")
        # A tone that lasts the whole view is only dimmed: it may be hum, or the call from close by.
        floor = smooth + HUM_DIMMING * np.maximum(0, steady - smooth)
        floor = np.maximum(floor, np.percentile(floor, 75) - DEEPEST_FLOOR_DB)
        levels[np.ix_(rows, columns)] = recorded - floor[:, None]
    return levels
