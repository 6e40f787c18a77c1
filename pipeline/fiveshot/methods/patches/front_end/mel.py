"""Log-mel and PCEN spectrograms, equal to librosa's but computed in blocks.

Arrays are (frames, bands).
"""

import math
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Literal, Self

import librosa
import numpy as np
from pydantic import PositiveFloat, PositiveInt, model_validator

from fiveshot.audio.samples import Audio
from fiveshot.audio.spectrum import power_spectrum
from fiveshot.core.arrays import Flags, Floats
from fiveshot.core.settings import Settings

BLOCK_FRAMES = 1024
GROUP_BANDS = 16
SMOOTHING_FRAMES = 32
LOG_FLOOR = 1e-8
# After this many time constants, PCEN has forgotten even the loudest sound.
MEMORY_TIME_CONSTANTS = 40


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


def bands_outside(low_hz: float, high_hz: float, settings: MelSettings) -> Flags:
    """Which bands hold nothing of the given frequencies."""
    edges = librosa.mel_frequencies(settings.bands + 2, fmax=settings.rate / 2)
    return (edges[2:] < low_hz) | (edges[:-2] > high_hz)


def frame_count(audio: Audio, settings: MelSettings) -> int:
    return 1 + audio.resampled(settings.rate).length // settings.hop


def spectrogram_blocks(
    audio: Audio, settings: MelSettings, first_block: int = 0
) -> Iterator[Floats]:
    if settings.scaling == "log":
        blocks = _mel_power(audio, settings, first_block)
        return (np.log(block + np.float32(LOG_FLOOR)) for block in blocks)
    memory_frames = MEMORY_TIME_CONSTANTS * settings.pcen.time_constant / settings.frame_seconds
    run_up = min(first_block, math.ceil(memory_frames / BLOCK_FRAMES))
    return islice(_pcen(_mel_power(audio, settings, first_block - run_up), settings), run_up, None)


@cache
def _filter_groups(rate: int, fft: int, bands: int) -> list[tuple[slice, Floats]]:
    """Neighbouring filters with the bins that they cover; the whole matrix is nearly all zeros."""
    groups = []
    for filters in np.array_split(
        librosa.filters.mel(sr=rate, n_fft=fft, n_mels=bands), math.ceil(bands / GROUP_BANDS)
    ):
        covered = np.flatnonzero(filters.any(axis=0))
        bins = slice(covered.min(initial=fft), covered.max(initial=0) + 1)
        groups.append((bins, filters[:, bins].T.copy()))
    return groups


def _mel_power(audio: Audio, settings: MelSettings, first_block: int) -> Iterator[Floats]:
    frames, signal = frame_count(audio, settings), audio.resampled(settings.rate)
    groups = _filter_groups(settings.rate, settings.fft, settings.bands)
    lead = settings.fft // 2 - (settings.fft - settings.window) // 2
    for first in range(first_block * BLOCK_FRAMES, frames, BLOCK_FRAMES):
        last = min(first + BLOCK_FRAMES, frames) - 1
        samples = signal.read(
            first * settings.hop - lead, last * settings.hop - lead + settings.window
        )
        power = power_spectrum(
            samples, settings.window, settings.hop, settings.fft, settings.fft // 2 + 1
        )
        yield np.concatenate([power[:, bins] @ filters for bins, filters in groups], axis=1)


def _pcen(blocks: Iterator[Floats], settings: MelSettings) -> Iterator[Floats]:
    pcen = settings.pcen
    memory_frames = pcen.time_constant / settings.frame_seconds
    weight = (np.sqrt(1 + 4 * memory_frames**2) - 1) / (2 * memory_frames**2)
    # The recursion M[t] = (1 - b) M[t - 1] + b S[t], unrolled into a matrix for a run of frames.
    lags = np.arange(SMOOTHING_FRAMES)[:, None] - np.arange(SMOOTHING_FRAMES)
    mixing = np.tril(weight * (1 - weight) ** np.abs(lags)).astype(np.float32)
    fading = ((1 - weight) ** (1 + lags[:, :1])).astype(np.float32)
    last = np.ones(settings.bands, np.float32)
    for block in blocks:
        power = block * np.float32(pcen.input_scale**2)
        smooth = np.empty_like(power)
        for first in range(0, len(power), SMOOTHING_FRAMES):
            run = slice(first, first + SMOOTHING_FRAMES)
            count = len(power[run])
            smooth[run] = mixing[:count, :count] @ power[run] + fading[:count] * last
            last = smooth[run][-1]
        levelled = power * np.exp(-pcen.gain * np.log(smooth + pcen.eps))
        yield (levelled + pcen.bias) ** pcen.power - pcen.bias**pcen.power
