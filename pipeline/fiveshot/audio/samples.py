"""Random access to mono samples, without holding a recording in memory."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
import soxr
from numpy.typing import ArrayLike

from fiveshot.audio.reading.mixing import HOP, MARGIN, mix
from fiveshot.core import stopping
from fiveshot.core.arrays import Floats
from fiveshot.core.errors import InputError

BLOCK_SAMPLES = 2**19
# Longer than the resampler's filter, so that a block equals its part of the whole.
RESAMPLER_MARGIN = 512
# Anything larger is a corrupt value, and its power would overflow.
LARGEST_SAMPLE = 1e10


class Audio(ABC):
    """A mono signal that is zero outside its length."""

    name: str
    rate: int
    length: int
    expansion: float = 1
    """How many times slower than life the file plays. `rate` is the real one."""
    channels: int = 1
    """How many its source has."""
    lost_seconds: float = 0
    """How much of it is damaged, and reads as silence."""
    notices: Sequence[str] = ()
    """What is wrong with its source, a line each."""

    @property
    def seconds(self) -> float:
        return self.length / self.rate

    def read(self, start: int, stop: int) -> Floats:
        """Samples `start` to `stop` as float32, with NaN and infinity as zero."""
        stopping.check()
        samples = np.zeros(stop - start, np.float32)
        first, last = max(start, 0), min(stop, self.length)
        if first < last:
            samples[first - start : last - start] = self._read_inside(first, last)
            _clear_corrupt(samples)
        return samples

    def resampled(self, rate: int) -> "Audio":
        return self if rate == self.rate else _Resampled(self, rate)

    def remember(self, samples: int) -> None:  # noqa: B027
        """Keep this many of the latest samples at hand, if they are slow to come by."""

    @abstractmethod
    def _read_inside(self, start: int, stop: int) -> Floats: ...


class Multichannel(Audio):
    """One channel of a sound, or a mix of them all."""

    def _choose(self, channel: int | None, channels: int) -> None:
        if channel is not None and not 1 <= channel <= channels:
            raise InputError(f"{self.name}: there is no channel {channel}; it has {channels}")
        self.channels, self._channel = channels, 1 if channels == 1 else channel

    def _read_inside(self, start: int, stop: int) -> Floats:
        if self._channel is not None:
            return self._read_channels(start, stop)[:, self._channel - 1]
        first, last = start // HOP * HOP - MARGIN, math.ceil(stop / HOP) * HOP + MARGIN
        inside = self._read_channels(max(first, 0), min(last, self.length))
        samples = np.zeros((last - first, self.channels), np.float32)
        samples[max(-first, 0) :][: len(inside)] = inside
        _clear_corrupt(samples)
        return mix(samples)[start % HOP :][: stop - start]

    @abstractmethod
    def _read_channels(self, start: int, stop: int) -> Floats:
        """(samples, channels)"""


class AudioArray(Multichannel):
    """Samples in memory, shaped (samples,) or (samples, channels)."""

    def __init__(self, samples: ArrayLike, rate: int | None, channel: int | None = None) -> None:
        if rate is None or rate < 1:
            raise InputError("the audio array: give its sample rate in Hz, as `rate`")
        array = np.asarray(samples)
        self._samples = array[:, None] if array.ndim == 1 else array
        self.name, self.rate, self.length = "the audio array", round(rate), len(self._samples)
        if self._samples.ndim != 2 or not 0 < self._samples.shape[1] <= self.length:
            raise InputError(
                f"{self.name}: its shape is {array.shape}, not (samples,) or (samples, channels)"
            )
        self._choose(channel, self._samples.shape[1])

    def _read_channels(self, start: int, stop: int) -> Floats:
        samples = self._samples[start:stop]
        if np.issubdtype(samples.dtype, np.integer):
            # From the type's whole range to -1 to 1, as a file of that type would be read.
            half = 2.0 ** (8 * samples.itemsize - 1)
            samples = (samples - (np.iinfo(samples.dtype).min + half)) / half
        return samples


class _Resampled(Audio):
    def __init__(self, source: Audio, rate: int) -> None:
        self._source = source
        self.name, self.rate, self.expansion = source.name, rate, source.expansion
        self.length = math.ceil(source.length * rate / source.rate)

    def _read_inside(self, start: int, stop: int) -> Floats:
        # The two sample grids meet once a period, so blocks are cut there.
        periods_per_second = math.gcd(self.rate, self._source.rate)
        period, source_period = (
            self.rate // periods_per_second,
            self._source.rate // periods_per_second,
        )
        margin = math.ceil(RESAMPLER_MARGIN / min(period, source_period))
        first, last = max(0, start // period - margin), math.ceil(stop / period) + margin
        block = self._source.read(
            first * source_period, min(last * source_period, self._source.length)
        )
        # The last sample may be rounded away.
        resampled = np.pad(soxr.resample(block, self._source.rate, self.rate), (0, 1))
        return resampled[start - first * period : stop - first * period]


def _clear_corrupt(samples: Floats) -> None:
    if not -LARGEST_SAMPLE < samples.min() <= samples.max() < LARGEST_SAMPLE:
        samples[~(np.abs(samples) < LARGEST_SAMPLE)] = 0
