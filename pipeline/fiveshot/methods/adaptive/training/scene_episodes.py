"""Few-shot episodes for the adaptive detector, cut from scenes. Lengths are in frames.

Episode number i depends only on the seed and on i, whichever process makes it.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import numpy as np
import torch
from numpy.random import Generator
from pydantic import Field, PositiveInt
from torch import Tensor

from fiveshot.audio.samples import AudioArray
from fiveshot.core.arrays import Floats, Integers, Intervals
from fiveshot.core.settings import Settings
from fiveshot.methods.adaptive.front_end.bands import BandPower, BandSettings, Scale, log_levels
from fiveshot.methods.adaptive.network.locator import event_frames, flanks
from fiveshot.simulation.chance import Range, happens, log_uniform
from fiveshot.simulation.scenes import Scene, SceneComposer, SceneSettings

# Nothing depends on this: a scene's time and frequency are relative to its calls and its rate.
NOMINAL_RATE = 16_000
# A scene lasts this many episodes, so that one still fills an episode when its calls run long.
SCENE_SURPLUS = 1.3
FEWEST_TARGETS = 4
STEADY_NOISE = (1, 10)


class EpisodeSettings(Settings):
    frames: PositiveInt = 768
    call_samples: Range = (300, 9000)
    shots: dict[int, float] = Field(
        default={1: 0.17, 2: 0.05, 3: 0.07, 4: 0.03, 5: 0.6, 7: 0.04, 10: 0.04}
    )
    """The share of episodes with each number of shots."""
    episodes_per_scene: PositiveInt = 4
    scenes_in_play: PositiveInt = 1000
    """Episodes of one scene are spread among those of this many others."""
    incomplete_share: float = 0.17
    """The share of episodes whose shots are scattered, with unmarked targets between them."""
    overlooked_share: float = 0.05
    """The share whose gaps hold a target that the person missed."""
    smoothed_share: float = 0.15
    """The share of scenes given the steady noise that very long frames average out to."""
    band_shift: int = 6
    recorded_share: float = 0.3
    """The share of scenes that use the training set, when there is one."""
    scenes: SceneSettings = SceneSettings()


class SceneSource(Protocol):
    def __call__(self, rng: Generator, beats: float, settings: SceneSettings) -> Scene: ...


@dataclass
class Episode:
    levels: Tensor
    shots: Tensor
    events: Tensor
    """Every target, the shots included."""
    is_gap: Tensor
    """The frames known, or believed, to hold no target."""
    is_query: Tensor
    is_complete: bool


@dataclass(frozen=True)
class _Spectrogram:
    levels: Floats
    targets: Intervals
    uncertain: Intervals


class SceneEpisodes:
    def __init__(
        self,
        seed: tuple[int, ...],
        settings: EpisodeSettings,
        bands: BandSettings,
        recorded: SceneSource | None = None,
    ) -> None:
        self._seed, self._settings = seed, settings
        self._bands, self._recorded = bands, recorded
        self._spectrogram = lru_cache(2 * settings.scenes_in_play)(self._render)

    def __getitem__(self, index: int) -> Episode:
        settings = self._settings
        run, position = divmod(index, settings.scenes_in_play * settings.episodes_per_scene)
        scene = self._spectrogram(
            run * settings.scenes_in_play + position % settings.scenes_in_play
        )
        return self._cut(np.random.default_rng([*self._seed, 0, index]), scene)

    def _scene(self, rng: Generator) -> Scene:
        settings = self._settings
        beats = SCENE_SURPLUS * settings.frames / self._bands.frames_per_shot
        if self._recorded and happens(rng, settings.recorded_share):
            return self._recorded(rng, beats, settings.scenes)
        beat = log_uniform(rng, settings.call_samples) / NOMINAL_RATE
        return SceneComposer(rng, NOMINAL_RATE, beats * beat, beat, settings.scenes).compose()

    def _render(self, number: int) -> _Spectrogram:
        rng = np.random.default_rng([*self._seed, 1, number])
        while len((scene := self._scene(rng)).targets) < FEWEST_TARGETS:
            pass
        # Frames follow the calls, except that the scene must be long enough for an episode.
        seconds = len(scene.samples) / scene.rate
        following = Scale.following(scene.targets, scene.rate / 2, self._bands)
        scale = Scale(min(following.frame_seconds, seconds / self._settings.frames), scene.rate / 2)
        bands = BandPower(AudioArray(scene.samples, scene.rate), scale, self._bands)
        power = bands.read(0, bands.frames)
        if happens(rng, self._settings.smoothed_share):
            power += np.quantile(power, 0.3, axis=0) * log_uniform(rng, STEADY_NOISE)
        levels = log_levels(power, self._bands, float(power.max()))
        levels = np.pad(levels, ((0, max(0, self._settings.frames - len(levels))), (0, 0)))
        return _Spectrogram(
            levels.astype(np.float16),
            scene.targets / bands.frame_seconds,
            scene.uncertain / bands.frame_seconds,
        )

    def _cut(self, rng: Generator, scene: _Spectrogram) -> Episode:
        frames = self._settings.frames
        anchor = scene.targets[rng.integers(len(scene.targets))].mean()
        offset = int(
            np.clip(anchor - rng.uniform(0.3, 0.7) * frames, 0, len(scene.levels) - frames)
        )
        targets = (scene.targets - offset).clip(0, frames)
        is_whole = (np.diff(targets)[:, 0] > 0.8 * np.diff(scene.targets)[:, 0]) & (
            targets[:, 0] < frames - 1
        )
        events = targets[is_whole]
        is_certain = np.ones(frames, dtype=bool)
        for start, end in np.r_[targets[~is_whole], (scene.uncertain - offset).clip(0, frames)]:
            is_certain[round(start) : round(end)] = False
        if len(events) == 0:
            return self._cut(rng, scene)

        is_complete = not happens(rng, self._settings.incomplete_share)
        chosen = self._choose_shots(rng, events, is_complete)
        shots = torch.tensor(events[chosen], dtype=torch.float32)
        is_shot, is_support = torch.zeros(2, frames, dtype=torch.bool)
        is_shot[event_frames(shots)[0]] = True
        if is_complete:
            is_overlooked = happens(rng, self._settings.overlooked_share)
            before = chosen[0] - 1 - is_overlooked
            first_start = events[chosen[0], 0]
            # Recorded events may overlap, which leaves no gap before the first shot.
            quiet_from = min(events[before, 1], first_start) if before >= 0 else 0
            lead_in = rng.uniform(quiet_from, first_start)
            is_support[round(lead_in) : round(events[chosen[-1], 1])] = True
        certain = torch.from_numpy(is_certain)
        return Episode(
            levels=torch.from_numpy(self._shifted(rng, scene.levels[offset : offset + frames])),
            shots=shots,
            events=torch.tensor(events, dtype=torch.float32),
            is_gap=is_support & certain & ~is_shot if is_complete else flanks(is_shot),
            is_query=certain & ~is_support & ~is_shot,
            is_complete=is_complete,
        )

    def _choose_shots(self, rng: Generator, events: Intervals, consecutive: bool) -> Integers:
        """Of two draws, the one whose length suits the frames better."""
        counts, shares = zip(*self._settings.shots.items(), strict=True)
        wanted = rng.choice(counts, p=np.divide(shares, sum(shares)))
        count = max(1, min(int(wanted), 2 * len(events) // 3))
        draws = [
            rng.integers(len(events) - count + 1) + np.arange(count)
            if consecutive
            else np.sort(rng.choice(len(events), count, replace=False))
            for _ in range(2)
        ]
        lengths = [np.median(np.diff(events[draw])) for draw in draws]
        return draws[np.abs(np.log(np.divide(lengths, self._bands.frames_per_shot))).argmin()]

    def _shifted(self, rng: Generator, levels: Floats) -> Floats:
        reach = self._settings.band_shift
        padded = np.pad(levels, ((0, 0), (reach, reach)), mode="reflect")
        shifted = padded[:, rng.integers(2 * reach + 1) :][:, : levels.shape[1]]
        return shifted.astype(np.float32)
