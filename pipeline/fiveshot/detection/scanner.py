"""The one path from audio and shots to scores, under the stages, the commands and `Detector`."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from fiveshot.audio.samples import BLOCK_SAMPLES, Audio
from fiveshot.core.arrays import ScoredIntervals
from fiveshot.core.errors import InputError
from fiveshot.core.model_file import ModelFile
from fiveshot.core.progress import Advance, ignore
from fiveshot.detection.method import LOWEST_SCORE, Method, Target
from fiveshot.detection.shots import Shots
from fiveshot.methods.adaptive.detection.method import AdaptiveMethod
from fiveshot.methods.baselines.official import OfficialMethod
from fiveshot.methods.baselines.template import TemplateMethod
from fiveshot.methods.metric.networks import METRIC_NETWORKS
from fiveshot.methods.patches.detection.method import PatchMethod

METHODS: dict[str, type[Method]] = {
    "adaptive": AdaptiveMethod,
    "dfsl": PatchMethod,
    **dict.fromkeys(METRIC_NETWORKS, PatchMethod),
    "official": OfficialMethod,
    "template": TemplateMethod,
}


@dataclass(frozen=True)
class Search:
    """A learnt target, ready to score the recording that it came from or any other."""

    target: Target
    audio: Audio
    shots: Shots

    def scores(self, other: Audio | None = None, on_share: Advance = ignore) -> ScoredIntervals:
        """Where the marking is complete, the shots' own recording is searched after them only."""
        audio = other or self.audio
        start = self.shots.end if other is None and self.shots.complete else 0
        blocks, reached = [np.empty((0, 3))], 0.0
        for block in self.target.score(audio, start):
            block[:, :2] = block[:, :2].clip(0, audio.seconds)
            is_inside = (block[:, :2].mean(axis=1) > start) & (block[:, 1] > block[:, 0])
            blocks.append(block[is_inside & (block[:, 2] >= LOWEST_SCORE)])
            share = block[:, 1].max(initial=0) / audio.seconds
            on_share(max(0, share - reached))
            reached = max(share, reached)
        scores = np.concatenate(blocks)
        scores[:, 0] = scores[:, 0].clip(min=start)
        return scores


class Scanner:
    def __init__(self, model: ModelFile, origin: str = "detection") -> None:
        """`origin` says, in an error, where the model's detection settings came from."""
        if model.method not in METHODS:
            raise InputError(f"there is no method {model.method!r}; there are {', '.join(METHODS)}")
        kind = METHODS[model.method]
        settings = kind.settings_class.parse(model.settings.get("detection", {}), origin)
        self._method = kind(model, settings)
        self.model = replace(model, settings={**model.settings, "detection": settings.model_dump()})
        """With every setting spelt out, so that a later change of defaults cannot alter it."""

    @contextmanager
    def learn(self, audio: Audio, shots: Shots, stores: Sequence[Path] = ()) -> Iterator[Search]:
        shots.check_within(audio.name, audio.seconds, audio.rate)
        if not any(_is_sounding(audio, start, end) for start, end in shots.marks):
            raise InputError(f"{shots.origin}: the shots are digitally silent in {audio.name}")
        with self._method.learn(audio, shots, tuple(stores)) as target:
            yield Search(target, audio, shots)


def _is_sounding(audio: Audio, start: float, end: float) -> bool:
    first, last = int(start * audio.rate), math.ceil(end * audio.rate)
    starts = range(first, last, BLOCK_SAMPLES)
    return any(audio.read(at, min(at + BLOCK_SAMPLES, last)).any() for at in starts)
