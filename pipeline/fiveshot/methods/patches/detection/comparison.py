"""Learning and scanning for every network that compares windows with two classes of examples."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from fiveshot.audio.samples import Audio
from fiveshot.core.arrays import Floats, Integers
from fiveshot.core.model_file import ModelFile
from fiveshot.core.thinning import even_middles
from fiveshot.detection.events import Events
from fiveshot.detection.examples import Examples, Marked
from fiveshot.detection.method import Target, shot_seconds
from fiveshot.methods.patches.detection.negatives import (
    NegativeSettings,
    choose_background,
    mine,
    negative_class,
)
from fiveshot.methods.patches.detection.pool import WindowPool
from fiveshot.methods.patches.detection.sampling import (
    packed,
    sampled,
    thinned,
    unpacked,
)
from fiveshot.methods.patches.detection.windows import EmbeddedWindows
from fiveshot.methods.patches.front_end.mel import MelSettings
from fiveshot.methods.patches.network.few_shot import FewShotNetwork

# A class is summed up by a mean, which more examples than these would hardly move.
MOST_SPANS = 256
MOST_WINDOWS = 2048
NEGATIVE_KINDS = ("background", "marked", "mined")


class WindowComparison(ABC):
    """A target holds embeddings, (windows, size): the `shots`, and each kind of negative."""

    most_examples = MOST_SPANS, MOST_SPANS

    def __init__(
        self, model: ModelFile, network: FewShotNetwork, negatives: NegativeSettings
    ) -> None:
        self._network, self._negatives = network, negatives
        self._seed = model.settings.get("seed", 0)
        self._features = MelSettings.parse(model.settings.get("features"), "features")

    @abstractmethod
    def _lay_out(self, examples: Examples) -> dict[str, Any]:
        """How windows are cut for these examples: a target's `values`."""

    @abstractmethod
    def windows(self, target: Target, audio: Audio) -> EmbeddedWindows: ...

    def learn(self, examples: Examples, earlier: Target | None = None) -> Target:
        sample = sampled(examples, *self.most_examples)
        target = replace(
            earlier or Target(np.empty(0), examples.band_hz, self._lay_out(sample), {}),
            shot_seconds=shot_seconds(examples, earlier),
        )
        pool = self._pool(target, sample)
        shots, (background, marked, mined) = self._embeddings(target)
        shots = thinned(shots + pool.shots, MOST_SPANS)
        shots = [_at_most(windows, MOST_WINDOWS // len(shots)) for windows in shots]
        marked = _at_most(torch.cat([marked, *pool.rejected]), MOST_SPANS)
        if pool.count:
            background = torch.cat([background, self._background(pool, shots)[1]])
            if self._negatives.count != "all":
                background = _at_most(background, self._negatives.count)
        if self._negatives.mining_rounds and len(pool.in_gaps):
            picks = even_middles(len(pool.in_gaps), self._negatives.mining_windows)
            in_gaps, _ = pool.embed(pool.in_gaps[picks])
            so_far = background, marked, mined
            mined = mine(self._network, torch.cat(shots), so_far, in_gaps, self._negatives)
        negatives = background, marked, _at_most(mined, MOST_SPANS)
        tensors = dict(zip(NEGATIVE_KINDS, map(_stored, negatives), strict=True))
        return replace(target, tensors=tensors | packed("shots", [_stored(s) for s in shots]))

    def scan(self, target: Target, audio: Audio, start: float) -> Iterator[tuple[Events, float]]:
        shots, (background, marked, mined) = self._embeddings(target)
        if not len(background):
            # Clips bring none, so each recording that is searched gives its own.
            _, background = self._background(self._pool(target, Examples((Marked(audio),))), shots)
        positives = self._network.summarise(torch.cat(shots))
        negatives = self._network.summarise(negative_class(background, marked, mined))
        windows = self.windows(target, audio)
        for numbers, queries in windows.blocks(windows.grid.number_at(start)):
            scores = self._network.probability(positives, negatives, queries)
            cells = windows.grid.cells(numbers)
            yield Events.plain(cells, scores.cpu().numpy()), cells[-1, 1]

    def background_seconds(self, marked: Marked, audio: Audio) -> Floats:
        """The middles of the windows that one recording gives as ordinary negatives."""
        target = self.learn(examples := Examples((marked,)))
        pool = self._pool(target, examples)
        numbers, _ = self._background(pool, pool.shots)
        return self.windows(target, audio).grid.cells(numbers).mean(axis=1)

    def _pool(self, target: Target, examples: Examples) -> WindowPool:
        spans = max(1, len(examples.shot_seconds), examples.negative_count)
        return WindowPool(examples, lambda a: self.windows(target, a), MOST_WINDOWS // spans)

    def _background(self, pool: WindowPool, shots: list[Tensor]) -> tuple[Integers, Tensor]:
        return choose_background(np.random.default_rng(self._seed), pool, shots, self._negatives)

    def _embeddings(self, target: Target) -> tuple[list[Tensor], list[Tensor]]:
        """Those of each shot, and of each kind of negative."""
        encoder = self._network.encoder

        def loaded(array: Floats) -> Tensor:
            return torch.tensor(array, dtype=torch.float32, device=encoder.mean.device)

        if not (tensors := target.tensors):
            return [], [loaded(np.empty((0, encoder.size))) for _ in NEGATIVE_KINDS]
        shots = [loaded(windows) for windows in unpacked("shots", tensors)]
        return shots, [loaded(tensors[kind]) for kind in NEGATIVE_KINDS]


def _at_most(embeddings: Tensor, count: int) -> Tensor:
    return embeddings[even_middles(len(embeddings), count)]


def _stored(embeddings: Tensor) -> Floats:
    return embeddings.half().cpu().numpy()
