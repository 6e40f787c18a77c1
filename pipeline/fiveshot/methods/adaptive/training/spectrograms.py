"""Scenes as the front end hears them. Lengths are in frames."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from numpy.random import Generator
from pydantic import Field, field_validator

from fiveshot.audio.samples import AudioArray
from fiveshot.core.arrays import Floats, Intervals
from fiveshot.core.intervals import lengths
from fiveshot.core.settings import Settings
from fiveshot.methods.adaptive.front_end.bands import BandPower, BandSettings
from fiveshot.methods.adaptive.front_end.floor import NOISE_LEVEL, running_levels
from fiveshot.methods.adaptive.front_end.scale import HeardShots, choose_scale
from fiveshot.simulation.chance import Range, happens, log_normal, log_uniform, weighted
from fiveshot.simulation.genres import GENRES
from fiveshot.simulation.scenes import Scene, SceneComposer

# Nothing depends on this: a scene's time and frequency are relative to its calls and its rate.
NOMINAL_RATE = 16_000
# A scene lasts this many episodes, so that one still fills an episode when its calls run long.
SCENE_SURPLUS = 1.3
FEWEST_TARGETS = 4
# Calls longer than this stand for far longer ones, which would be slow to simulate. Their windows
# are halved, so that a frame pools more of them, and their noise is often steadied.
LONG_CALL_SAMPLES = 8000


class SceneSource(Protocol):
    def __call__(self, rng: Generator, call_lengths: float) -> Scene: ...


class SpectrogramSettings(Settings):
    genres: dict[str, float] = Field(
        default={
            "ordinary": 0.42,
            "song": 0.1,
            "brief": 0.07,
            "varied": 0.16,
            "rare": 0.13,
            "long": 0.05,
            "drone": 0.07,
        }
    )
    """The share of simulated scenes in each of `simulation.genres`."""
    recorded_share: float = 0.3
    """The share of scenes that use the training set, when there is one."""
    ceiling_spread: float = 0.35
    """Ceilings stray from the one that detection would choose by this much, in natural logs."""
    steadied_share: float = 0.08
    """The share of ordinary scenes given the steady noise that very long frames average out to."""
    steady_noise: Range = (0.5, 6)

    @field_validator("genres")
    @classmethod
    def _are_known(cls, genres: dict[str, float]) -> dict[str, float]:
        if unknown := sorted(genres.keys() - GENRES):
            raise ValueError(f"there is no genre {unknown[0]!r}; there are {', '.join(GENRES)}")
        return genres


@dataclass(frozen=True)
class Spectrogram:
    levels: Floats
    """(frames, planes, bands), as float16."""
    targets: Intervals
    uncertain: Intervals
    joins: Floats


def render(
    rng: Generator,
    frames: int,
    settings: SpectrogramSettings,
    bands: BandSettings,
    recorded: SceneSource | None,
) -> Spectrogram:
    """A new scene of at least `frames`."""
    call_lengths = SCENE_SURPLUS * frames / bands.frames_per_shot
    while len((scene := _scene(rng, call_lengths, settings, recorded)).targets) < FEWEST_TARGETS:
        pass
    audio = AudioArray(scene.samples, scene.rate)
    call_seconds = float(np.median(lengths(scene.targets)))
    # Frames follow the calls, except that the scene must be long enough for an episode.
    frame_seconds = min(call_seconds / bands.frames_per_shot, audio.seconds / frames)
    scale = choose_scale([HeardShots(audio, scene.targets[:2])], frame_seconds, None, bands)
    ceiling_hz = min(scale.ceiling_hz * log_normal(rng, settings.ceiling_spread), 1.2 * scene.rate)
    if is_long := call_seconds * scene.rate > LONG_CALL_SAMPLES and happens(rng, 0.6):
        bands = bands.model_copy(update={"longest_window": bands.longest_window // 2})
    band_power = BandPower(audio, replace(scale, ceiling_hz=ceiling_hz), bands)
    power = band_power.read(0, band_power.frames)
    if happens(rng, 0.5 if is_long else settings.steadied_share):
        power += np.quantile(power[::4], 0.3, axis=0) * log_uniform(rng, settings.steady_noise)
    levels = running_levels(power, bands)
    missing = max(0, frames - len(levels))
    levels = np.pad(levels, ((0, missing), (0, 0), (0, 0)), constant_values=NOISE_LEVEL)
    return Spectrogram(
        levels.astype(np.float16),
        scene.targets / frame_seconds,
        scene.uncertain / frame_seconds,
        scene.joins / frame_seconds,
    )


def _scene(
    rng: Generator, call_lengths: float, settings: SpectrogramSettings, recorded: SceneSource | None
) -> Scene:
    if recorded and happens(rng, settings.recorded_share):
        return recorded(rng, call_lengths)
    genre = GENRES[weighted(rng, settings.genres)]
    call_seconds = log_uniform(rng, genre.call_samples) / NOMINAL_RATE
    return SceneComposer(rng, NOMINAL_RATE, call_seconds, genre).compose(
        call_lengths * call_seconds
    )
