"""The named noise models, and what the air and the recorder do to a scene.

Levels are in dB above `hiss`, which is white noise of unit variance. A setting in `lengths` is a
multiple of a typical target call's, so that one set of settings serves every time scale.
"""

import numpy as np
import scipy.fft
import scipy.signal
from numpy.random import Generator

from fiveshot.core.arrays import Floats
from fiveshot.core.settings import Settings
from fiveshot.simulation.calls import coarse_spectra
from fiveshot.simulation.chance import Range, happens, log_normal, log_uniform, uniform


class NoiseSettings(Settings):
    gust_bands: Range = (0, 3)
    gust_db: Range = (-8, 14)
    gust_swing_db: Range = (1, 9)
    gust_lengths: Range = (0.15, 12)
    chorus_probability: float = 0.3
    chorus_db: Range = (3, 28)
    hum_probability: float = 0.15
    hum_db: Range = (0, 25)
    knock_probability: float = 0.4
    knocks_per_length: Range = (0.02, 1.5)
    knock_db: Range = (3, 35)
    knock_lengths: Range = (0.01, 0.3)
    gain_step_probability: float = 0.2
    gain_step_db: float = 5
    echo_probability: float = 0.7
    echo_lengths: Range = (0.05, 1)
    echo_db: Range = (-25, 3)
    clipping_probability: float = 0.08
    low_pass_probability: float = 0.15
    dropout_probability: float = 0.04


def amplitude(decibels: float) -> np.float32:
    return np.float32(10 ** (decibels / 20))


def hiss(rng: Generator, length: int) -> Floats:
    return rng.standard_normal(length, np.float32)


def at_hiss_level(ambience: Floats) -> Floats:
    """A recording, scaled so that a typical band is as strong as hiss."""
    spectra = coarse_spectra(ambience)
    # Bands far below the rest are ones that the recording does not reach.
    typical = np.median(spectra[spectra >= 1e-6 * spectra.max()])
    return ambience / np.float32(np.sqrt(typical) + 1e-12)


def noise_band(rng: Generator, length: int, octaves: Range) -> Floats:
    """Noise around a random frequency, as dense as hiss at its peak."""
    size = scipy.fft.next_fast_len(length, real=True)
    frequency = np.linspace(1e-4, 1, size // 2 + 1, dtype=np.float32)
    distance = np.log2(frequency / log_uniform(rng, (0.004, 0.9))) / log_uniform(rng, octaves)
    spectrum = hiss(rng, 2 * len(frequency)).view(np.complex64) / (1 + distance**2) ** 2
    return scipy.fft.irfft(spectrum, size, norm="ortho")[:length] / np.float32(2**0.5)


def gusts(rng: Generator, length: int, call_samples: float, settings: NoiseSettings) -> Floats:
    """Wind, waves or traffic: a wide band that swells and fades."""
    knots = 2 + int(length / (call_samples * log_uniform(rng, settings.gust_lengths)))
    swing = uniform(rng, settings.gust_swing_db) * rng.standard_normal(knots)
    gains = 10 ** ((uniform(rng, settings.gust_db) + swing) / 20)
    envelope = np.interp(np.arange(length), np.linspace(0, length, knots), gains)
    return noise_band(rng, length, (0.3, 5)) * envelope.astype(np.float32)


def chorus(rng: Generator, length: int, settings: NoiseSettings) -> Floats:
    """Insects or a machine: a steady band that starts and stops abruptly."""
    start, stop = np.sort(rng.integers(-length // 4, length + length // 4, 2)).clip(0, length)
    sound = np.zeros(length, np.float32)
    if stop - start > 1:
        sound[start:stop] = noise_band(rng, int(stop - start), (0.08, 3))
    return sound * amplitude(uniform(rng, settings.chorus_db))


def hum(rng: Generator, length: int, settings: NoiseSettings) -> Floats:
    """A motor or the mains: a wandering tone with overtones."""
    wander = np.interp(np.arange(length), np.linspace(0, length, 12), rng.normal(1, 0.02, 12))
    phase = np.cumsum(wander * log_uniform(rng, (0.002, 0.08))) % 1
    tone = np.sin(2 * np.pi * phase.astype(np.float32))
    return (np.exp(2 * tone) - 2.3) * amplitude(uniform(rng, settings.hum_db) - 26)


def knocks(rng: Generator, length: int, call_samples: float, settings: NoiseSettings) -> Floats:
    """Rain, twigs, shrimp or handling: sudden bursts that die away."""
    sound = np.zeros(length, np.float32)
    material = noise_band(rng, max(64, round(4 * call_samples)), (0.7, 8))
    level, decay = (
        uniform(rng, settings.knock_db),
        call_samples * log_uniform(rng, settings.knock_lengths),
    )
    rate = log_uniform(rng, settings.knocks_per_length)
    for start in rng.integers(0, length, 1 + rng.poisson(rate * length / call_samples)):
        size = min(length - start, len(material) // 2, 4 + int(5 * decay * log_normal(rng, 0.5)))
        burst = material[rng.integers(len(material) // 2) :][:size]
        fade = np.exp(np.linspace(0, -5, size, dtype=np.float32))
        sound[start : start + size] += burst * fade * amplitude(level + rng.normal(0, 6))
    return sound


def background(rng: Generator, length: int, call_samples: float, settings: NoiseSettings) -> Floats:
    """Hiss and a random choice of the other models."""
    sound = hiss(rng, length)
    for _ in range(int(uniform(rng, settings.gust_bands))):
        sound += gusts(rng, length, call_samples, settings)
    if happens(rng, settings.chorus_probability):
        sound += chorus(rng, length, settings)
    if happens(rng, settings.hum_probability):
        sound += hum(rng, length, settings)
    if happens(rng, settings.knock_probability):
        sound += knocks(rng, length, call_samples, settings)
    return sound


def echoed(rng: Generator, sound: Floats, call_samples: float, settings: NoiseSettings) -> Floats:
    """The sound with a diffuse tail and one distinct reflection."""
    if not happens(rng, settings.echo_probability):
        return sound
    size = 8 + int(3 * call_samples * log_uniform(rng, settings.echo_lengths))
    response = hiss(rng, size) * np.exp(np.linspace(0, -6, size, dtype=np.float32))
    response[rng.integers(size // 2)] += np.linalg.norm(response) * rng.random()
    response *= amplitude(uniform(rng, settings.echo_db)) / np.linalg.norm(response)
    response[0] = 1
    wet: Floats = scipy.signal.oaconvolve(sound, response / np.linalg.norm(response))
    return wet[: len(sound)]


def coloured(rng: Generator, sound: Floats, settings: NoiseSettings) -> Floats:
    """The sound through another microphone, with its own gain and its own boost of the bass."""
    feedback = np.array([1, log_uniform(rng, (0.03, 1)) - 1], np.float32)
    bass: Floats = scipy.signal.lfilter(
        np.array([log_uniform(rng, (0.05, 1))], np.float32), feedback, sound
    )
    return (sound + bass) * amplitude(rng.normal(0, settings.gain_step_db / 2))


def recorded(rng: Generator, sound: Floats, call_samples: float, settings: NoiseSettings) -> Floats:
    """The sound after gain changes, clipping, a codec's low-pass filter and dropouts."""
    sound = sound.copy()
    if happens(rng, settings.gain_step_probability):
        for part in np.split(sound, np.sort(rng.integers(0, len(sound), 3))):
            part *= amplitude(rng.normal(0, settings.gain_step_db))
    if happens(rng, settings.clipping_probability):
        limit = max(4.0, float(np.abs(sound).max()) * uniform(rng, (0.1, 0.6)))
        sound = sound.clip(-limit, limit)
    if happens(rng, settings.low_pass_probability):
        sections = scipy.signal.cheby2(10, 80, uniform(rng, (0.7, 0.95)), output="sos")
        sound = scipy.signal.sosfilt(sections.astype(np.float32), sound)
    if happens(rng, settings.dropout_probability):
        start = rng.integers(len(sound))
        sound[start : start + int(call_samples * log_uniform(rng, (0.3, 4)))] = 0
    return sound
