"""The official ProtoNet baseline's inference, in bounded memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np
import torch
from pydantic import PositiveInt

from fiveshot.audio.samples import Audio
from fiveshot.core.arrays import Integers, Intervals
from fiveshot.core.model_file import ModelFile
from fiveshot.core.settings import Settings
from fiveshot.detection.shots import Shots
from fiveshot.methods.catalogue import load_network
from fiveshot.methods.patches.detection.method import PatchTarget
from fiveshot.methods.patches.detection.windows import EmbeddedWindows, Grid
from fiveshot.methods.patches.front_end.excerpts import excerpt, official_starts, repeated
from fiveshot.methods.patches.front_end.mel import MelSettings
from fiveshot.methods.patches.front_end.store import spectrogram_of

MARGIN_SECONDS = 0.025


class OfficialDetection(Settings):
    negatives: PositiveInt = 50


def segment_frames(longest_shot: int) -> int:
    """The baseline's rule, in which exactly 100 frames falls to the last case."""
    if longest_shot < 100:
        return longest_shot
    return longest_shot // 4 if 100 < longest_shot < 500 else longest_shot // 8


@dataclass(frozen=True)
class OfficialGrid(Grid):
    """A window's score stands for its first hop, not for its middle."""

    def first_frames(self, numbers: Integers) -> Integers:
        return numbers * self.hop

    def cells(self, numbers: Integers) -> Intervals:
        return (numbers[:, None] + [0, 1]) * self.hop * self.frame_seconds


class OfficialMethod:
    settings_class: ClassVar[type[Settings]] = OfficialDetection

    def __init__(self, model: ModelFile, settings: OfficialDetection) -> None:
        self._settings, self._network = settings, load_network(model)
        self._seed = model.settings.get("seed", 0)
        self._features = MelSettings.parse(model.settings["features"], "features")

    @contextmanager
    def learn(self, audio: Audio, shots: Shots, stores: tuple[Path, ...]) -> Iterator[PatchTarget]:
        network, frame_seconds = self._network, self._features.frame_seconds
        padded = (shots.marks + [-MARGIN_SECONDS, MARGIN_SECONDS]).clip(min=0)
        spans = np.floor(padded / frame_seconds).astype(int)
        length = max(2, segment_frames(int(np.diff(spans).max())))
        grid = OfficialGrid(length, length // 2, length, frame_seconds)
        with spectrogram_of(audio, self._features, stores) as spectrogram:
            windows = EmbeddedWindows(spectrogram, grid, network.encoder)
            patches = [
                repeated(excerpt(spectrogram, start + at, min(end, start + at + length)), length)
                for start, end in spans.tolist()
                for at in official_starts(end - start, length, grid.hop)
            ]
            device = network.encoder.mean.device
            positives = [network.encoder(torch.from_numpy(p[None]).to(device)) for p in patches]
            count = min(self._settings.negatives, windows.count)
            rng = np.random.default_rng(self._seed)
            drawn = rng.choice(windows.count, count, replace=False)
            negatives = windows.remember(drawn)
            summaries = network.summarise(torch.cat(positives)), network.summarise(negatives)
            yield PatchTarget(network, self._features, grid, *summaries, drawn, audio, windows)
