"""The official ProtoNet baseline's inference, in bounded memory."""

from dataclasses import asdict, dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from pydantic import PositiveInt
from torch import Tensor

from fiveshot.audio.samples import Audio
from fiveshot.core.arrays import Integers, Intervals
from fiveshot.core.model_file import ModelFile
from fiveshot.core.settings import Settings
from fiveshot.detection.examples import Examples
from fiveshot.detection.method import Target
from fiveshot.methods.metric.networks import load_network
from fiveshot.methods.patches.detection.comparison import WindowComparison
from fiveshot.methods.patches.detection.negatives import NegativeSettings
from fiveshot.methods.patches.detection.sampling import thinned
from fiveshot.methods.patches.detection.windows import EmbeddedWindows, Grid
from fiveshot.methods.patches.front_end.excerpts import excerpt, official_starts, repeated
from fiveshot.methods.patches.front_end.spectrogram import Spectrogram

MARGIN_SECONDS = 0.025


class OfficialDetection(Settings):
    negatives: PositiveInt = 50


def segment_frames(longest_shot_frames: int) -> int:
    """The baseline's rule, in which exactly 100 frames falls to the last case."""
    if longest_shot_frames < 100:
        return longest_shot_frames
    return longest_shot_frames // (4 if 100 < longest_shot_frames < 500 else 8)


@dataclass(frozen=True)
class OfficialGrid(Grid):
    """A window's score stands for its first hop, not for its middle."""

    def first_frames(self, numbers: Integers) -> Integers:
        return numbers * self.hop

    def cells(self, numbers: Integers) -> Intervals:
        return (numbers[:, None] + [0, 1]) * self.hop * self.frame_seconds


def padded_frames(spans: Intervals, frame_seconds: float) -> Integers:
    padded = (spans + [-MARGIN_SECONDS, MARGIN_SECONDS]).clip(min=0)
    return np.floor(padded / frame_seconds).astype(int)


class OfficialWindows(EmbeddedWindows):
    def covering(self, start: float, end: float, most: int) -> Tensor:
        """The baseline's segments of a span. One that is too short is repeated."""
        first, last = padded_frames(np.array([start, end]), self.grid.frame_seconds).tolist()
        length = self.grid.length
        segments = (
            excerpt(self._spectrogram, first + at, min(last, first + at + length))
            for at in thinned(official_starts(last - first, length, self.grid.hop), most)
        )
        return torch.cat([self.embed(repeated(frames, length)[None]) for frames in segments])


class OfficialMethod(WindowComparison):
    settings_class: ClassVar[type[Settings]] = OfficialDetection

    def __init__(self, model: ModelFile, settings: OfficialDetection) -> None:
        negatives = NegativeSettings(strategy="random", count=settings.negatives)
        super().__init__(model, load_network(model), negatives)

    def _lay_out(self, examples: Examples) -> dict[str, Any]:
        frame_seconds = self._features.frame_seconds
        shots = np.concatenate([marked.positives for marked in examples.recordings])
        length = max(2, segment_frames(int(np.diff(padded_frames(shots, frame_seconds)).max())))
        return {"grid": asdict(OfficialGrid(length, length // 2, length, frame_seconds))}

    def windows(self, target: Target, audio: Audio) -> EmbeddedWindows:
        grid = OfficialGrid(**target.values["grid"])
        return OfficialWindows(Spectrogram(audio, self._features), grid, self._network.encoder)
