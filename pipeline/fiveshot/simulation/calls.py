"""What a call is, how two renditions of it differ, and how it sounds.

Every syllable is a source (harmonics on a pitch contour, plus noise) with a loudness envelope,
passed through a filter. `species.py` holds the named models that draw such syllables.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import scipy.fft
from numpy.random import Generator

from fiveshot.audio.spectrum import hann
from fiveshot.core.arrays import Floats
from fiveshot.core.settings import Settings
from fiveshot.simulation.chance import log_normal

WAVETABLE = 4096
CONTROL_POINTS = 96
# The octaves, relative to a syllable's centre, at which its filter is stated.
FILTER_OCTAVES = np.linspace(-4, 4, 33)


class Variation(Settings):
    """Standard deviations of the change that one unit of variation makes."""

    pitch_octaves: float = 0.12
    contour_octaves: float = 0.07
    contour_depth: float = 0.3
    envelope_db: float = 4
    filter_db: float = 4
    filter_tilt_db: float = 3
    noisiness: float = 0.8
    length: float = 0.3


@dataclass(frozen=True)
class Syllable:
    seconds: float
    pause_seconds: float
    pitch_hz: float
    contour_octaves: Floats
    vibrato: tuple[float, float]
    """Cycles per syllable, and depth in octaves."""
    jitter_octaves: float
    harmonics_db: Floats
    noisiness: float
    """Noise amplitude relative to the harmonics."""
    envelope_db: Floats
    edges: tuple[float, float]
    """The shares of the syllable spent fading in and out."""
    tremolo: tuple[float, float]
    """Cycles per syllable, and depth from 0 to 1."""
    centre_hz: float
    filter_db: Floats

    def varied(self, rng: Generator, amount: float, unit: Variation) -> "Syllable":
        def nudged(values: Floats, spread: float) -> Floats:
            return values + amount * spread * rng.standard_normal(len(values))

        shift = 2 ** (amount * unit.pitch_octaves * rng.standard_normal())
        depth = log_normal(rng, amount * unit.contour_depth)
        ripple = np.interp(FILTER_OCTAVES, FILTER_OCTAVES[::2], rng.standard_normal(17))
        tilt = FILTER_OCTAVES.clip(-2, 2) * rng.standard_normal()
        return replace(
            self,
            seconds=self.seconds * log_normal(rng, amount * unit.length / 2),
            pitch_hz=self.pitch_hz * shift,
            centre_hz=self.centre_hz * shift,
            contour_octaves=nudged(self.contour_octaves * depth, unit.contour_octaves),
            envelope_db=nudged(self.envelope_db, unit.envelope_db),
            noisiness=self.noisiness * log_normal(rng, amount * unit.noisiness),
            filter_db=self.filter_db
            + amount * (unit.filter_db * ripple + unit.filter_tilt_db * tilt),
        )

    def render(self, rng: Generator, rate: int, stretch: float) -> Floats:
        length = max(8, round(self.seconds * stretch * rate))
        source = self._harmonics(rng, rate, length)
        if self.noisiness > 0:
            source += np.float32(self.noisiness) * rng.standard_normal(length, np.float32)
        source *= self._envelope(length)
        size = scipy.fft.next_fast_len(length + 64, real=True)
        knots_hz = self.centre_hz * 2**FILTER_OCTAVES
        gains = 10 ** ((self.filter_db - self.filter_db.max()) / 20)
        response = np.interp(np.arange(size // 2 + 1), knots_hz * size / rate, gains)
        sound: Floats = scipy.fft.irfft(scipy.fft.rfft(source, size) * response.astype("f4"), size)
        return sound[:length] / (np.abs(sound).max() + np.float32(1e-20))

    def _harmonics(self, rng: Generator, rate: int, length: int) -> Floats:
        time = _unit_time(CONTROL_POINTS)
        cycles, depth = self.vibrato
        octaves = (
            _through(self.contour_octaves)
            + depth * np.sin(2 * np.pi * cycles * time)
            + self.jitter_octaves * rng.standard_normal(CONTROL_POINTS)
        )
        pitch = np.minimum(self.pitch_hz * 2**octaves / rate, 0.49)
        audible = self.harmonics_db[: int(0.5 / pitch.max())]
        amplitudes = 10 ** (audible / 20)
        amplitudes *= WAVETABLE / np.sqrt(2 * amplitudes @ amplitudes)
        period = scipy.fft.irfft(np.r_[0, amplitudes].astype(np.complex64), WAVETABLE)
        phase = np.cumsum(_stretched(pitch * WAVETABLE, length)).astype(np.int64)
        return period[phase & (WAVETABLE - 1)]

    def _envelope(self, length: int) -> Floats:
        time = _unit_time(CONTROL_POINTS)
        cycles, depth = self.tremolo
        envelope = (
            10 ** (_through(self.envelope_db) / 20)
            * np.minimum(1, np.minimum(time / self.edges[0], (1 - time) / self.edges[1])) ** 1.5
            * (1 - depth * np.cos(np.pi * cycles * time) ** 2) ** 2
        )
        return _stretched(envelope, length).astype(np.float32)


@dataclass(frozen=True)
class Call:
    """One syllable, or a phrase of them. A trill lengthens by repeating, the rest by slowing."""

    syllables: tuple[Syllable, ...]
    is_trill: bool = False
    stretch: float = 1

    @property
    def seconds(self) -> float:
        sounding = sum(s.seconds + s.pause_seconds for s in self.syllables)
        return self.stretch * (sounding - self.syllables[-1].pause_seconds)

    @property
    def centre_hz(self) -> float:
        return self.syllables[0].centre_hz

    def varied(self, rng: Generator, amount: float, unit: Variation) -> "Call":
        # Repeats of a syllable stay alike, as they do in one animal's phrase.
        distinct = {id(syllable): syllable for syllable in self.syllables}
        changed = {key: syllable.varied(rng, amount, unit) for key, syllable in distinct.items()}
        return Call(
            tuple(changed[id(syllable)] for syllable in self.syllables),
            self.is_trill,
            self.stretch * log_normal(rng, amount * unit.length),
        )

    def lasting(self, seconds: float) -> "Call":
        return replace(self, stretch=self.stretch * seconds / self.seconds)

    def render(self, rng: Generator, rate: int) -> Floats:
        """The waveform, with its spectral peak as strong as white noise of unit variance."""
        syllables, stretch = self.syllables, self.stretch
        if self.is_trill:
            syllables, stretch = syllables[:1] * max(1, round(len(syllables) * stretch)), 1
        distinct = {id(syllable): syllable for syllable in syllables}
        sounds = {key: syllable.render(rng, rate, stretch) for key, syllable in distinct.items()}
        parts = []
        for syllable in syllables:
            pause = round(syllable.pause_seconds * stretch * rate * log_normal(rng, 0.15))
            parts += [sounds[id(syllable)] * log_normal(rng, 0.25), np.zeros(pause, np.float32)]
        wave = np.concatenate(parts[:-1])
        return wave / np.float32(np.sqrt(coarse_spectra(wave).max()) + 1e-20)


@cache
def _unit_time(points: int) -> Floats:
    return np.linspace(0, 1, points)


def _through(knots: Floats) -> Floats:
    """The control points on straight lines through evenly spaced knots."""
    return np.interp(_unit_time(CONTROL_POINTS), _unit_time(len(knots)), knots)


def _stretched(control: Floats, length: int) -> Floats:
    return np.interp(np.arange(length), _unit_time(len(control)) * (length - 1), control)


def coarse_spectra(wave: Floats) -> Floats:
    """The power spectrum of each fifth of a wave, where white noise of unit variance gives 1."""
    size = min(256, len(wave) // 5)
    windows = wave[: len(wave) // (5 * size) * 5 * size].reshape(5, -1, size) * hann(size + 1)[1:]
    return (np.abs(scipy.fft.rfft(windows)) ** 2).mean(axis=1) / (0.375 * size)
