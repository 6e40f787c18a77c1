"""Detection for every network that compares windows with positive and negative examples."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np
from torch import Tensor, cat

from fiveshot.audio.samples import Audio
from fiveshot.core.arrays import Integers, ScoredIntervals
from fiveshot.core.model_file import ModelFile
from fiveshot.core.settings import Settings
from fiveshot.detection.shots import Shots
from fiveshot.methods.catalogue import load_network
from fiveshot.methods.patches.detection.negatives import NegativeSettings, choose_negatives
from fiveshot.methods.patches.detection.windows import EmbeddedWindows, Grid, WindowSettings
from fiveshot.methods.patches.front_end.mel import MelSettings, bands_outside
from fiveshot.methods.patches.front_end.store import spectrogram_of
from fiveshot.methods.patches.network.few_shot import FewShotNetwork


class PatchDetection(Settings):
    windows: WindowSettings = WindowSettings()
    negatives: NegativeSettings = NegativeSettings()


@dataclass(frozen=True)
class PatchTarget:
    network: FewShotNetwork
    features: MelSettings
    grid: Grid
    positives: Tensor
    negatives: Tensor
    negative_windows: Integers
    own_audio: Audio
    own_windows: EmbeddedWindows

    def score(self, audio: Audio, start: float) -> Iterator[ScoredIntervals]:
        if audio is self.own_audio:
            yield from self._score(self.own_windows, start)
            return
        with spectrogram_of(audio, self.features) as spectrogram:
            windows = EmbeddedWindows(
                spectrogram, self.grid, self.network.encoder, self.own_windows.is_ignored
            )
            yield from self._score(windows, start)

    def _score(self, windows: EmbeddedWindows, start: float) -> Iterator[ScoredIntervals]:
        first = int(start / self.grid.frame_seconds / self.grid.hop)
        for numbers, queries in windows.blocks(first):
            probability = self.network.probability(self.positives, self.negatives, queries)
            yield np.column_stack([self.grid.cells(numbers), probability.cpu().numpy()])


class PatchMethod:
    settings_class: ClassVar[type[Settings]] = PatchDetection

    def __init__(self, model: ModelFile, settings: PatchDetection) -> None:
        self._settings = settings
        self._seed = model.settings.get("seed", 0)
        self._features = MelSettings.parse(model.settings["features"], "features")
        self._network = load_network(model)

    @contextmanager
    def learn(self, audio: Audio, shots: Shots, stores: tuple[Path, ...]) -> Iterator[PatchTarget]:
        settings, network = self._settings, self._network
        widest = network.encoder.settings.frames
        grid = Grid.following(shots, self._features.frame_seconds, widest, settings.windows)
        with spectrogram_of(audio, self._features, stores) as spectrogram:
            is_ignored = bands_outside(shots.band_hz, self._features)
            windows = EmbeddedWindows(spectrogram, grid, network.encoder, is_ignored)
            positives = [
                windows.at_frames(grid.covering(start, end, settings.windows.shifts))
                for start, end in shots.marks
            ]
            negatives = choose_negatives(
                np.random.default_rng(self._seed),
                windows.count,
                grid.in_gaps(shots) if shots.complete else np.empty(0, int),
                positives,
                windows.remember,
                settings.negatives,
            )
            yield PatchTarget(
                network,
                self._features,
                grid,
                network.summarise(cat(positives)),
                network.summarise(windows.remember(negatives)),
                negatives,
                audio,
                windows,
            )
