"""Few-shot episodes for the adaptive detector, cut from scenes. Lengths are in frames.

Episode number i depends only on the seed and on i, whichever process makes it.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import torch
from numpy.random import Generator
from pydantic import Field, PositiveInt
from scipy.ndimage import uniform_filter1d
from torch import Tensor

from fiveshot.core.arrays import Flags, Floats, Integers, Intervals
from fiveshot.core.intervals import lengths
from fiveshot.methods.adaptive.front_end.bands import BandSettings
from fiveshot.methods.adaptive.front_end.floor import NOISE_LEVEL, clip_levels
from fiveshot.methods.adaptive.network.locator import TYPICAL_LENGTH
from fiveshot.methods.adaptive.network.support import FLANK_FRAMES
from fiveshot.methods.adaptive.training.spectrograms import (
    SceneSource,
    Spectrogram,
    SpectrogramSettings,
    render,
)
from fiveshot.simulation.chance import happens, weighted

MOST_MARKED_NEGATIVES = 8
UNLABELLED_FRAMES = 320


class EpisodeSettings(SpectrogramSettings):
    frames: PositiveInt = 768
    shots: dict[int, float] = Field(
        default={1: 0.1, 2: 0.04, 3: 0.06, 4: 0.03, 5: 0.66, 7: 0.05, 12: 0.06}
    )
    """The share of episodes with each number of shots."""
    markings: dict[Literal["complete", "scattered", "run", "clips"], float] = Field(
        default={"complete": 0.5, "scattered": 0.45, "run": 0.0, "clips": 0.05}
    )
    """The share whose shots are all the calls of a stretch, calls from anywhere, calls in a row
    that are not known to be all, or calls cut out with no noise beside them."""
    one_recording_share: float = 0.6
    """Of incomplete markings, the share that see one recording but are tested on all."""
    negatives_share: float = 0.2
    """Of incomplete markings, the share in which some other sounds are marked as negatives."""
    overlooked_share: float = 0.05
    """Of complete markings, the share whose gaps hold a target that the person missed."""
    episodes_per_scene: PositiveInt = 12
    scenes_in_play: PositiveInt = 9000
    """Episodes of one scene are spread among those of this many others."""
    band_shift: int = 6


@dataclass
class Episode:
    levels: Tensor
    """(frames, planes, bands)"""
    shots: Tensor
    """(shots, 2): first and last frames."""
    events: Tensor
    """(events, 2): every target, the shots included."""
    is_negative: Tensor
    """(frames,): known, or believed, to hold no target."""
    is_unlabelled: Tensor
    """(frames,): shown to the head without a label."""
    is_query: Tensor
    """(frames,): counted in the loss."""
    is_complete: bool


class Episodes:
    def __init__(
        self,
        seed: tuple[int, ...],
        settings: EpisodeSettings,
        bands: BandSettings,
        recorded: SceneSource | None = None,
    ) -> None:
        self._seed, self._settings = seed, settings
        self._bands, self._recorded = bands, recorded
        self._in_play: dict[int, tuple[int, Spectrogram]] = {}

    def __getitem__(self, index: int) -> Episode:
        settings = self._settings
        cast, position = divmod(index, settings.scenes_in_play * settings.episodes_per_scene)
        place = position % settings.scenes_in_play
        if place not in self._in_play or self._in_play[place][0] != cast:
            self._in_play[place] = cast, self._render(cast * settings.scenes_in_play + place)
        return self._cut(np.random.default_rng([*self._seed, 0, index]), self._in_play[place][1])

    def _render(self, number: int) -> Spectrogram:
        rng = np.random.default_rng([*self._seed, 1, number])
        return render(rng, self._settings.frames, self._settings, self._bands, self._recorded)

    def _cut(self, rng: Generator, scene: Spectrogram) -> Episode:
        settings, frames = self._settings, self._settings.frames
        middle = scene.targets[rng.integers(len(scene.targets))].mean()
        offset = int(
            np.clip(middle - rng.uniform(0.3, 0.7) * frames, 0, len(scene.levels) - frames)
        )
        targets = (scene.targets - offset).clip(0, frames)
        is_whole = (lengths(targets) > 0.8 * lengths(scene.targets)) & (targets[:, 0] < frames - 1)
        if not is_whole.any():
            return self._cut(rng, scene)
        events = _whole_frames(targets[is_whole])
        is_certain = ~_covered(np.r_[targets[~is_whole], scene.uncertain - offset].round(), frames)
        levels = self._shifted(rng, scene.levels[offset : offset + frames])

        marking = weighted(rng, settings.markings)
        is_seen = np.ones(frames, bool)
        if marking != "complete" and happens(rng, settings.one_recording_share):
            recording = np.searchsorted(scene.joins - offset, np.arange(frames))
            is_seen = recording == recording[rng.choice(events[:, 0])]
        offered = np.flatnonzero(is_seen[events[:, 0]])
        chosen = self._choose_shots(rng, events, offered, marking in ("complete", "run"))
        shots = events[chosen]
        is_shot = _covered(shots, frames)
        if marking == "complete":
            is_negative = self._gaps(rng, events, chosen) & is_certain & ~is_shot
        else:
            is_negative = _covered(shots + [-FLANK_FRAMES, FLANK_FRAMES], frames) & ~is_shot
        if marking == "clips":
            self._cut_out(levels, shots, is_negative)
            is_seen[:] = False
        if marking != "complete" and happens(rng, settings.negatives_share):
            is_other = is_certain & ~_covered(events + [-1, 1], frames)
            is_negative |= _rivals(rng, levels, is_shot, is_other)
        is_free = ~is_shot & ~is_negative
        is_sampled = rng.random(frames) * (is_seen & is_free).sum() < UNLABELLED_FRAMES
        return Episode(
            levels=torch.from_numpy(levels),
            shots=torch.from_numpy(shots),
            events=torch.from_numpy(events),
            is_negative=torch.from_numpy(is_negative),
            is_unlabelled=torch.from_numpy(is_seen & is_free & is_sampled),
            is_query=torch.from_numpy(is_certain & is_free),
            is_complete=marking == "complete",
        )

    def _choose_shots(
        self, rng: Generator, events: Integers, offered: Integers, is_run: bool
    ) -> Integers:
        """Of three draws, the one whose length suits the frames best."""
        counts, shares = zip(*self._settings.shots.items(), strict=True)
        wanted = rng.choice(counts, p=np.divide(shares, sum(shares)))
        count = max(1, min(int(wanted), len(offered), 2 * len(events) // 3))
        draws = [
            offered[rng.integers(len(offered) - count + 1) :][:count]
            if is_run
            else np.sort(rng.choice(offered, count, replace=False))
            for _ in range(3)
        ]
        medians = [np.median(np.diff(events[draw])) for draw in draws]
        return draws[np.abs(np.log(np.divide(medians, self._bands.frames_per_shot))).argmin()]

    def _gaps(self, rng: Generator, events: Integers, chosen: Integers) -> Flags:
        """From somewhere after the call before the first shot, to the end of the last."""
        before = chosen[0] - 1 - happens(rng, self._settings.overlooked_share)
        first = events[chosen[0], 0]
        # Recorded events may overlap, which leaves no gap before the first shot.
        quiet_from = min(events[before, 1], first) if before >= 0 else 0
        span = [rng.integers(quiet_from, first + 1), events[chosen[-1], 1]]
        return _covered(np.array([span]), self._settings.frames)

    def _cut_out(self, levels: Floats, shots: Integers, is_flank: Flags) -> None:
        """Make the shots look as clips do: over a floor of their own, with plain noise beside."""
        for first, last in shots:
            levels[first:last] = clip_levels(np.expm1(levels[first:last]), self._bands)
        levels[is_flank] = NOISE_LEVEL

    def _shifted(self, rng: Generator, levels: Floats) -> Floats:
        most = self._settings.band_shift
        padded = np.pad(levels, ((0, 0), (0, 0), (most, most)), mode="reflect")
        return padded[..., rng.integers(2 * most + 1) :][..., : levels.shape[2]].astype(np.float32)


def _rivals(rng: Generator, levels: Floats, is_shot: Flags, is_other: Flags) -> Flags:
    """Some of the other sounds that are loudest in the shots' bands: likely false alarms."""
    likeness = uniform_filter1d(levels[:, 0] @ (levels[is_shot, 0].mean(0) - NOISE_LEVEL), 5)
    is_marked = np.zeros(len(levels), bool)
    for _ in range(rng.integers(1, MOST_MARKED_NEGATIVES + 1)):
        middle = int(np.where(is_other & ~is_marked, likeness, -np.inf).argmax())
        is_marked[max(0, middle - TYPICAL_LENGTH // 2) : middle + TYPICAL_LENGTH // 2] = True
    return is_marked & is_other


def _whole_frames(spans: Intervals) -> Integers:
    first, last = spans.round().astype(np.int64).T
    return np.column_stack([first, np.maximum(last, first + 1)])


def _covered(spans: Floats | Integers, frames: int) -> Flags:
    is_covered = np.zeros(frames, bool)
    for first, last in spans.clip(0, frames).astype(int):
        is_covered[first:last] = True
    return is_covered
