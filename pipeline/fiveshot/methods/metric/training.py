"""Episodic C-way K-shot training, for every metric-based method and any source of examples."""

import math
from itertools import cycle, islice
from typing import Protocol, Self

import numpy as np
import pandas as pd
import torch
from numpy.random import Generator
from pydantic import Field, PositiveFloat, PositiveInt, model_validator
from torch import Tensor

from fiveshot.core.arrays import Floats, Integers
from fiveshot.core.model_file import ModelFile
from fiveshot.core.weights import channels_last, weights_of
from fiveshot.methods.metric.networks import (
    METRIC_NETWORKS,
    MetricMethod,
    MetricNetwork,
    MetricSettings,
)
from fiveshot.methods.patches.front_end.mel import MelSettings
from fiveshot.methods.patches.network.encoders import EncoderSettings
from fiveshot.training.fitting import fit
from fiveshot.training.loop import Learner, LoopSettings, Run

# Open-set training mixes its negative class from this many others, where there are so many.
OPEN_SET_CLASSES = 10
# However small the training set, batch norm's running statistics need this long to settle.
FEWEST_EPISODES = 48


class MetricTraining(LoopSettings):
    method: MetricMethod = "protonet"
    features: str = "logmel"
    encoder: EncoderSettings = EncoderSettings(kind="cnn", pooled=(1, 8))
    ways: int = Field(default=10, ge=2)
    shots: PositiveInt = 5
    queries: PositiveInt = 16
    open_set: bool = False
    """Two ways: one class against a mixture of the others."""
    epochs: PositiveFloat = 20
    """Patches drawn for each example in the training set."""
    episodes: PositiveInt | None = None
    """A fixed number, in place of `epochs`."""
    patience: PositiveInt | None = 3

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.open_set and self.ways != 2:
            raise ValueError("open_set training has ways: 2")
        if self.method == "siamese" and self.shots != 1:
            raise ValueError("a triplet has one example of each class, so siamese has shots: 1")
        return self


class Examples(Protocol):
    @property
    def features(self) -> MelSettings: ...

    @property
    def size(self) -> int: ...

    def statistics(self) -> tuple[float, float]: ...

    def distinct_classes(self, rng: Generator, wanted: int, fewest: int) -> Integers:
        """Up to `wanted` classes that may share an episode; an error if `fewest` cannot."""

    def patches(self, rng: Generator, label: int, count: int, width: int) -> Floats:
        """Examples that repeat only when the class is too small."""


class MetricLearner(Learner[Tensor]):
    def __init__(
        self,
        network: MetricNetwork,
        examples: tuple[Examples, Examples],
        settings: MetricTraining,
        seed: int,
    ) -> None:
        patches = settings.ways * (settings.shots + settings.queries)
        steps = max(FEWEST_EPISODES, math.ceil(settings.epochs * examples[0].size / patches))
        super().__init__(network, settings.episodes or steps, settings)
        self.network, self._examples, self._settings, self._seed = network, examples, settings, seed
        self.chance = 1 / settings.ways

    def batch(self, number: int, held_out: bool) -> Tensor:
        """(ways, shots + queries, frames, bands)."""
        rng, settings = np.random.default_rng([self._seed, held_out, number]), self._settings
        examples, count = self._examples[held_out], settings.shots + settings.queries
        width, fewest = settings.encoder.frames, 2 if held_out else settings.ways
        wanted = 1 + OPEN_SET_CLASSES if settings.open_set else settings.ways
        classes = examples.distinct_classes(rng, wanted, fewest).tolist()
        if not settings.open_set:
            return torch.from_numpy(
                np.stack([examples.patches(rng, c, count, width) for c in classes])
            )
        mixed = [examples.patches(rng, c, 1, width)[0] for c in islice(cycle(classes[1:]), count)]
        return torch.from_numpy(np.stack([examples.patches(rng, classes[0], count, width), mixed]))

    def error(self, figures: dict[str, float]) -> float:
        # On unseen classes the loss rises with confidence long before accuracy stops improving.
        return 1 - figures["held_out_accuracy"]

    def measure(self, batch: Tensor) -> dict[str, Tensor]:
        embedded = self.network.encoder(batch.flatten(0, 1)).unflatten(0, batch.shape[:2])
        support, queries = embedded.split([self._settings.shots, self._settings.queries], dim=1)
        labels = torch.arange(len(batch), device=batch.device).repeat_interleave(queries.shape[1])
        logits = self.network.episode_logits(support, queries.flatten(0, 1))
        accuracy = (logits.argmax(1) == labels).float().mean()
        return {"loss": self.network.loss(logits, labels), "accuracy": accuracy}


def train_metric(
    training: Examples, held_out: Examples, settings: MetricTraining, run: Run
) -> tuple[ModelFile, pd.DataFrame]:
    torch.manual_seed(run.seed)
    network = channels_last(METRIC_NETWORKS[settings.method](settings.encoder))
    network.encoder.standardise(*training.statistics())
    learner = MetricLearner(network, (training, held_out), settings, run.seed)
    curve = fit(learner, run, f"Training {settings.method}")
    layout = MetricSettings(encoder=settings.encoder)
    sections = {"features": training.features.model_dump(), "network": layout.model_dump()}
    return ModelFile(settings.method, sections, weights_of(network)), curve
