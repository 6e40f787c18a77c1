"""Log-mel and PCEN spectrograms, equal to librosa's but computed in blocks.

Arrays are (frames, bands).
"""

from collections.abc import Iterator
from functools import cache
from typing import Literal, Self

import librosa
import numpy as np
from pydantic import PositiveFloat, PositiveInt, model_validator
from scipy.signal import lfilter

from fiveshot.arrays import Flags, Floats
from fiveshot.features.audio import Audio
from fiveshot.features.spectrum import power_spectrum
from fiveshot.settings import Settings

BLOCK_FRAMES = 2048
LOG_FLOOR = 1e-8


class PcenSettings(Settings):
    """The defaults are the official baseline's.

    It leaves librosa to assume a hop of 512, so its 0.4 s time constant is really 0.2 s.
    """

    input_scale: PositiveFloat = 2.0**32
    time_constant: PositiveFloat = 0.2
    gain: PositiveFloat = 0.98
    bias: PositiveFloat = 2
    power: PositiveFloat = 0.5
    eps: PositiveFloat = 1e-6


class MelSettings(Settings):
    scaling: Literal["pcen", "log"] = "pcen"
    rate: PositiveInt = 22_050
    fft: PositiveInt = 1024
    window: PositiveInt = 1024
    hop: PositiveInt = 256
    bands: PositiveInt = 128
    pcen: PcenSettings = PcenSettings()

    @model_validator(mode="after")
    def _window_fits(self) -> Self:
        if self.window > self.fft:
            raise ValueError("window must not exceed fft")
        return self

    @property
    def frame_seconds(self) -> float:
        """Frame i is centred on i times this."""
        return self.hop / self.rate


def bands_outside(band_hz: tuple[float, float] | None, settings: MelSettings) -> Flags:
    """Which bands hold nothing of the given frequencies."""
    low, high = band_hz or (0, np.inf)
    edges = librosa.mel_frequencies(settings.bands + 2, fmax=settings.rate / 2)
    return (edges[2:] < low) | (edges[:-2] > high)


def frame_count(audio: Audio, settings: MelSettings) -> int:
    return 1 + audio.resampled(settings.rate).length // settings.hop


def spectrogram_blocks(audio: Audio, settings: MelSettings) -> Iterator[Floats]:
    blocks = _mel_power(audio, settings)
    if settings.scaling == "pcen":
        return _pcen(blocks, settings)
    return (np.log(block + np.float32(LOG_FLOOR)) for block in blocks)


@cache
def _filterbank(rate: int, fft: int, bands: int) -> Floats:
    return librosa.filters.mel(sr=rate, n_fft=fft, n_mels=bands).T.copy()


def _mel_power(audio: Audio, settings: MelSettings) -> Iterator[Floats]:
    frames, signal = frame_count(audio, settings), audio.resampled(settings.rate)
    filters = _filterbank(settings.rate, settings.fft, settings.bands)
    lead = settings.fft // 2 - (settings.fft - settings.window) // 2
    for first in range(0, frames, BLOCK_FRAMES):
        last = min(first + BLOCK_FRAMES, frames) - 1
        samples = signal.read(
            first * settings.hop - lead, last * settings.hop - lead + settings.window
        )
        power = power_spectrum(samples, settings.window, settings.hop, settings.fft, len(filters))
        yield power @ filters


def _pcen(blocks: Iterator[Floats], settings: MelSettings) -> Iterator[Floats]:
    pcen = settings.pcen
    memory_frames = pcen.time_constant / settings.frame_seconds
    weight = (np.sqrt(1 + 4 * memory_frames**2) - 1) / (2 * memory_frames**2)
    state = np.full((1, settings.bands), 1 - weight)
    for block in blocks:
        power = block * np.float32(pcen.input_scale**2)
        smooth, state = lfilter([weight], [1, weight - 1], power, axis=0, zi=state)
        levelled = power * np.exp(-pcen.gain * np.log(smooth.astype(np.float32) + pcen.eps))
        yield (levelled + pcen.bias) ** pcen.power - pcen.bias**pcen.power
