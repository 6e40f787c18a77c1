"""The official ProtoNet baseline's inference, in bounded memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import torch
from pydantic import PositiveInt

from fiveshot.audio.samples import Audio
from fiveshot.core.arrays import Floats, Integers, Intervals
from fiveshot.core.model_file import ModelFile
from fiveshot.core.settings import Settings
from fiveshot.detection.events import Events
from fiveshot.detection.examples import Examples
from fiveshot.detection.method import Target
from fiveshot.methods.metric.networks import load_network
from fiveshot.methods.patches.detection.method import compare_windows, patch_target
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
        self._features = MelSettings.parse(model.settings.get("features"), "features")

    def learn(self, examples: Examples, earlier: Target | None = None) -> Target:
        if earlier:
            grid = OfficialGrid(**earlier.values["grid"])
        else:
            shots = np.concatenate([marked.positives for marked in examples.recordings])
            length = max(2, segment_frames(int(np.diff(self._padded_frames(shots)).max())))
            grid = OfficialGrid(length, length // 2, length, self._features.frame_seconds)
        rng, positives, negatives = np.random.default_rng(self._seed), [], []
        for marked, audio in examples.opened():
            with spectrogram_of(audio, self._features) as spectrogram:
                positives += self._segments(spectrogram, marked.positives, grid)
                negatives += self._segments(spectrogram, marked.negatives, grid)
                windows = EmbeddedWindows(spectrogram, grid, self._network.encoder)
                count = min(self._settings.negatives, windows.count)
                negatives.append(windows.remember(rng.choice(windows.count, count, replace=False)))
        return patch_target(
            examples, earlier, grid, {"positives": positives, "negatives": negatives}
        )

    def scan(self, target: Target, audio: Audio, start: float) -> Iterator[Events]:
        grid = OfficialGrid(**target.values["grid"])
        with spectrogram_of(audio, self._features) as spectrogram:
            windows = EmbeddedWindows(spectrogram, grid, self._network.encoder)
            yield from compare_windows(self._network, target, windows, grid, start)

    def _padded_frames(self, spans: Intervals) -> Integers:
        padded = (spans + [-MARGIN_SECONDS, MARGIN_SECONDS]).clip(min=0)
        return np.floor(padded / self._features.frame_seconds).astype(int)

    def _segments(self, spectrogram: Floats, spans: Intervals, grid: Grid) -> list[torch.Tensor]:
        """The embedding, (1, size), of each of the baseline's segments of these spans."""
        encoder, length = self._network.encoder, grid.length
        patches = (
            repeated(excerpt(spectrogram, start + at, min(end, start + at + length)), length)
            for start, end in self._padded_frames(spans).tolist()
            for at in official_starts(end - start, length, grid.hop)
        )
        return [encoder(torch.from_numpy(p[None]).to(encoder.mean.device)) for p in patches]
