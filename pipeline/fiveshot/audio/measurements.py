"""Each event's own frequency bounds, peak frequency and signal-to-noise ratio.

An event's spectrogram is compared with the background just before and after it. The bounds
enclose what stands out from that background and comes within 20 dB of the strongest part.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from fiveshot.audio.samples import Audio
from fiveshot.audio.spectrum import hann
from fiveshot.core.arrays import Flags, Floats, Integers, Intervals
from fiveshot.core.intervals import run_starts

COLUMNS = ["LowFreq", "HighFreq", "PeakFreq", "SNR"]
BOUNDS_SHARE = 10 ** (-20 / 10)
# Noise, averaged over three frames and three bins, all but never reaches this times its mean.
STANDS_OUT = 7
LOWEST_SNR_DB = -20
BACKGROUND_FRAMES_PER_SIDE = 12
# A longer event is sampled, which bounds time and memory.
MOST_FRAMES = 256
SHORTEST_WINDOW, LONGEST_WINDOW = 16, 2**15
# A peak in a lower bin is measured again, with a longer window.
LOWEST_RESOLVED_BIN = 8
BATCH_SAMPLES = 2**18
# Short enough for an audio file to remember, since each is read several times.
STRETCH_SAMPLES = 3 * 2**20
TINY = 1e-30


def measure(
    audio: Audio, times: Intervals, band_hz: tuple[float, float] | None = None
) -> pd.DataFrame:
    """A row for each event, in Hz and dB, from the sound inside `band_hz`.

    An event in which nothing stands out keeps the whole band. Digital silence has no peak, and an
    event with no background around it has no SNR: those are NaN.
    """
    return pd.DataFrame(measure_each(audio, [times], [band_hz])[0], columns=COLUMNS)


def measure_each(
    audio: Audio, times: Sequence[Intervals], bands_hz: Sequence[tuple[float, float] | None]
) -> list[Floats]:
    """The rows of `measure` for several kinds of event, in one pass through the audio."""
    spans = [np.round(np.reshape(own, (-1, 2)) * audio.rate).astype(int) for own in times]
    stretches = [own[:, 0] // STRETCH_SAMPLES for own in spans]
    rows: list[Floats] = [np.empty((len(own), len(COLUMNS))) for own in spans]
    for stretch in np.unique(np.concatenate(stretches)):
        for kind, band_hz in enumerate(bands_hz):
            here = np.flatnonzero(stretches[kind] == stretch)
            rows[kind][here] = _measure_spans(audio, spans[kind][here], band_hz)
    return rows


def _measure_spans(audio: Audio, spans: Integers, band_hz: tuple[float, float] | None) -> Floats:
    low, high = band_hz or (0, audio.rate / 2)
    band = (min(low, audio.rate / 2), min(high, audio.rate / 2))
    lengths = np.maximum(spans[:, 1] - spans[:, 0], 1)
    # The square root shares an event's samples evenly between time and frequency.
    wanted = np.maximum(4 * np.sqrt(lengths), 16 * audio.rate / max(band[1] - band[0], 1))
    longest = _power_of_two(lengths / 2)
    windows = np.minimum(_power_of_two(wanted), longest)
    rows = np.empty((len(spans), len(COLUMNS)))
    waiting = np.arange(len(spans))
    while len(waiting):
        rows[waiting] = _measure_all(audio, spans[waiting], windows[waiting], band)
        is_coarse = rows[:, 2] < LOWEST_RESOLVED_BIN * audio.rate / windows
        waiting = np.flatnonzero(is_coarse & (windows < longest))
        windows[waiting] = np.minimum(4 * windows, longest)[waiting]
    return rows.round(1)


def bouts(times: Intervals, gap_seconds: float) -> Integers:
    """Each call's bout, counted from 1. A silence longer than the gap starts a new one."""
    order = np.argsort(times[:, 0], kind="stable")
    numbers = np.empty(len(times), int)
    # Times in tables are rounded, and a silence of exactly the gap must not split a bout.
    numbers[order] = np.cumsum(run_starts(times[order], gap_seconds + 1e-9))
    return numbers


def _power_of_two(samples: Floats) -> Integers:
    return 2 ** np.log2(samples.clip(SHORTEST_WINDOW, LONGEST_WINDOW)).round().astype(int)


def _measure_all(
    audio: Audio, spans: Integers, windows: Integers, band: tuple[float, float]
) -> Floats:
    """Events with the same window and about as many frames are measured together."""
    half_overlapped = 2 * (spans[:, 1] - spans[:, 0]) / windows
    counts = (4 * np.ceil(half_overlapped / 4)).clip(4, MOST_FRAMES).astype(int)
    rows = np.empty((len(spans), len(COLUMNS)))
    for window, count in set(zip(windows.tolist(), counts.tolist(), strict=True)):
        alike = np.flatnonzero((windows == window) & (counts == count))
        size = max(1, BATCH_SAMPLES // (window * (count + 2 * BACKGROUND_FRAMES_PER_SIDE)))
        for batch in np.split(alike, range(size, len(alike), size)):
            frames = np.stack([_frames(audio, span, window, count) for span in spans[batch]])
            rows[batch] = _measure_frames(frames, count, audio.rate / window, band)
    return rows


def _frames(audio: Audio, span: Integers, window: int, count: int) -> Floats:
    """(frames, window): `count` that span the event, then those of its background."""
    start, stop = span.tolist()
    inside = start - window // 2 + (2 * np.arange(count) + 1) * (stop - start) // (2 * count)
    steps = window * np.arange(1, BACKGROUND_FRAMES_PER_SIDE + 1)
    starts = np.concatenate([inside, start - window // 2 - steps, stop - window // 2 + steps])
    if stop - start > MOST_FRAMES * window:
        return np.stack([audio.read(first, first + window) for first in starts.tolist()])
    first = int(starts.min())
    samples = audio.read(first, int(starts.max()) + window)
    return sliding_window_view(samples, window)[starts - first]


def _measure_frames(frames: Floats, count: int, bin_hz: float, band: tuple[float, float]) -> Floats:
    """(events, 4) from frames shaped (events, frames, window)."""
    window = frames.shape[2]
    # The two outermost bins are real numbers, whose noise would often seem to stand out.
    first, last = (min(max(1, round(hz / bin_hz)), window // 2 - 1) for hz in band)
    is_heard = np.asarray(frames[:, count:].any(axis=2))
    frames -= frames.mean(axis=2, keepdims=True)
    frames *= hann(window)
    spectra = scipy.fft.rfft(frames)[..., first : last + 1]
    power = spectra.real**2 + spectra.imag**2 + np.float32(TINY)
    event, noise = power[:, :count], _background(power[:, count:], is_heard)

    # A noise estimate that is low by chance must not make a bin stand out.
    ceiling = np.maximum(noise, _smoothed(_smoothed(noise, 1), 1))
    held = _smoothed(event, 1)
    stands_out = _smoothed(held, 2).max(axis=1) > STANDS_OUT * _smoothed(ceiling, 1)
    strongest = np.where(stands_out, held.max(axis=1) - noise, 0)
    is_call = (strongest > 0) & (strongest >= BOUNDS_SHARE * strongest.max(axis=1, keepdims=True))
    is_call |= ~is_call.any(axis=1, keepdims=True)
    lowest, highest = is_call.argmax(axis=1), last - first - is_call[:, ::-1].argmax(axis=1)

    excess = event.mean(axis=1) - noise
    bins = np.arange(noise.shape[1])
    is_inside = (bins >= lowest[:, None]) & (bins <= highest[:, None])
    ratio = excess.sum(axis=1, where=is_inside, dtype=float) / noise.sum(axis=1, where=is_inside)
    snr = 10 * np.log10(np.maximum(ratio, 10 ** (LOWEST_SNR_DB / 10)))
    edges = np.c_[lowest - 0.5, highest + 0.5, _peak_bin(excess, is_call)] + first
    rows = np.c_[(edges * bin_hz).clip(*band), np.where(is_heard.any(axis=1), snr, np.nan)]
    rows[~stands_out.any(axis=1), :2] = band
    rows[~frames[:, :count].any(axis=(1, 2)), 2:] = np.nan
    return rows


def _background(power: Floats, is_heard: Flags) -> Floats:
    """(events, bins): the mean of (events, frames, bins), without the calls that lie among them."""
    weights = is_heard[:, None].astype(np.float32)
    # Noise power is exponentially distributed, which gives both corrections.
    logs = (weights @ np.log(power))[:, 0] / np.maximum(weights.sum(axis=2), 1)
    noise = np.exp(logs + np.float32(np.euler_gamma))
    for _ in range(2):
        is_quiet = (power < 5 * noise[:, None]).astype(np.float32)
        total, frames = (weights @ (power * is_quiet))[:, 0], (weights @ is_quiet)[:, 0]
        noise = total / np.maximum(frames, 1) / np.float32(0.966) + np.float32(TINY)
    return noise


def _smoothed(values: Floats, axis: int) -> Floats:
    """The mean of each value and its two neighbours. Beyond the ends lie zeros."""
    along = np.moveaxis(values, axis, 0)
    total = along.copy(order="K")
    total[1:] += along[:-1]
    total[:-1] += along[1:]
    return np.moveaxis(total, 0, axis) / 3


def _peak_bin(excess: Floats, is_call: Flags) -> Floats:
    """The top of a parabola through the strongest bin's level and its neighbours'."""
    peak = np.where(is_call, excess, -np.inf).argmax(axis=1)
    around = (peak[:, None] + [-1, 0, 1]).clip(0, excess.shape[1] - 1)
    below, top, above = np.log(np.take_along_axis(excess, around, 1).clip(TINY)).T
    shift = (above - below) / np.maximum(2 * (2 * top - below - above), 1e-6)
    return peak + shift.clip(-0.5, 0.5)
