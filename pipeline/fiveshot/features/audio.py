"""Random access to mono samples, from a file or an array, without holding a recording in memory."""

import math
import re
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Self

import numpy as np
import soundfile
import soxr
from numpy.typing import ArrayLike

from fiveshot.arrays import Floats
from fiveshot.errors import InputError

BLOCK_SAMPLES = 2**19
# Longer than the resampler's filter, so that a block equals its part of the whole.
RESAMPLER_MARGIN = 512


class Audio(ABC):
    """A mono signal that is zero outside its length."""

    name: str
    rate: int
    length: int

    @property
    def seconds(self) -> float:
        return self.length / self.rate

    def read(self, start: int, stop: int) -> Floats:
        """Samples `start` to `stop` as float32, with NaN and infinity as zero."""
        samples = np.zeros(stop - start, np.float32)
        first, last = max(start, 0), min(stop, self.length)
        if first < last:
            samples[first - start : last - start] = self._read_inside(first, last)
            samples[~np.isfinite(samples)] = 0
        return samples

    def resampled(self, rate: int) -> "Audio":
        return self if rate == self.rate else _Resampled(self, rate)

    @abstractmethod
    def _read_inside(self, start: int, stop: int) -> Floats: ...


class AudioArray(Audio):
    """Samples in memory, shaped (samples,) or (samples, channels)."""

    def __init__(self, samples: ArrayLike, rate: int, channel: int | None = None) -> None:
        array = np.asarray(samples)
        self._samples = array[:, None] if array.ndim == 1 else array
        self.name, self.rate, self.length = "the audio array", rate, len(self._samples)
        if self._samples.ndim != 2 or not 0 < self._samples.shape[1] <= self.length:
            raise InputError(
                f"{self.name}: its shape is {array.shape}, not (samples,) or (samples, channels)"
            )
        self._channel = _checked_channel(self.name, channel, self._samples.shape[1])

    def _read_inside(self, start: int, stop: int) -> Floats:
        return _mono(self._samples[start:stop], self._channel)


class AudioFile(Audio):
    """An open audio file. `channel` counts from 1; without it the channels are averaged."""

    def __init__(self, path: Path, channel: int | None = None) -> None:
        self.name = str(path)
        if not path.is_file():
            raise InputError(f"{path}: no such audio file")
        try:
            self._file = soundfile.SoundFile(path)
        except soundfile.LibsndfileError as error:
            raise InputError(f"{path}: not readable as audio ({error.error_string})") from None
        self.rate, self.length = self._file.samplerate, self._file.frames
        self._channel = _checked_channel(self.name, channel, self._file.channels)
        if self.length == 0:
            raise InputError(f"{path}: holds no audio")
        if self._is_cut_off():
            raise InputError(f"{path}: the audio is cut off before the end that its header states")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    def _is_cut_off(self) -> bool:
        # libsndfile shortens a cut-off WAV or OGG without an error, and tells only its log.
        if re.search(r"data : \d+ \(should be|end-of-stream", self._file.extra_info, re.IGNORECASE):
            return True
        try:
            self._read_inside(self.length - 1, self.length)
        except InputError:
            return True
        return False

    def _read_inside(self, start: int, stop: int) -> Floats:
        try:
            self._file.seek(start)
            samples = self._file.read(stop - start, dtype="float32", always_2d=True)
            if len(samples) == stop - start:
                return _mono(samples, self._channel)
        except soundfile.LibsndfileError:
            pass
        raise InputError(f"{self.name}: the audio is damaged after {start / self.rate:.1f} s")


class _Resampled(Audio):
    def __init__(self, source: Audio, rate: int) -> None:
        self._source = source
        self.name, self.rate = source.name, rate
        self.length = math.ceil(source.length * rate / source.rate)

    def _read_inside(self, start: int, stop: int) -> Floats:
        # The two sample grids meet once a period, so blocks are cut there.
        periods_per_second = math.gcd(self.rate, self._source.rate)
        period, source_period = (
            self.rate // periods_per_second,
            self._source.rate // periods_per_second,
        )
        margin = math.ceil(RESAMPLER_MARGIN / min(period, source_period))
        first, last = start // period - margin, math.ceil(stop / period) + margin
        block = self._source.read(first * source_period, last * source_period)
        resampled: Floats = soxr.resample(block, self._source.rate, self.rate)
        return resampled[start - first * period : stop - first * period]


def _checked_channel(name: str, channel: int | None, channels: int) -> int | None:
    if channel is not None and not 1 <= channel <= channels:
        raise InputError(f"{name}: there is no channel {channel}; it has {channels}")
    return 1 if channels == 1 else channel


def _mono(samples: Floats, channel: int | None) -> Floats:
    if channel is not None:
        return samples[:, channel - 1]
    return samples @ np.full(samples.shape[1], 1 / samples.shape[1], np.float32)
