"""Episodic C-way K-shot training, for every metric-based method and any source of examples."""

import math
from typing import Self

import numpy as np
import pandas as pd
import torch
from pydantic import Field, PositiveFloat, PositiveInt, model_validator
from torch import Tensor

from fiveshot.core.model_file import ModelFile
from fiveshot.core.weights import channels_last, weights_of
from fiveshot.methods.metric.networks import (
    METRIC_NETWORKS,
    MetricMethod,
    MetricNetwork,
    MetricSettings,
)
from fiveshot.methods.patches.network.encoders import EncoderSettings
from fiveshot.methods.patches.training.episodes import (
    ClassExamples,
    Episode,
    EpisodeShape,
    draw_episode,
)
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
    """For each class, or as many as it has beside its shots."""
    open_set: bool = False
    """Two ways: one class against a mixture of the others."""
    epochs: PositiveFloat = 20
    """Patches for each example in the training set, if every class could fill its queries."""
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


class MetricLearner(Learner[Episode]):
    def __init__(
        self,
        network: MetricNetwork,
        examples: tuple[ClassExamples, ClassExamples],
        settings: MetricTraining,
        seed: int,
    ) -> None:
        patches = settings.ways * (settings.shots + settings.queries)
        steps = max(FEWEST_EPISODES, math.ceil(settings.epochs * examples[0].size / patches))
        super().__init__(network, settings.episodes or steps, settings)
        self.network, self._examples, self._settings, self._seed = network, examples, settings, seed
        self.chance = 1 / settings.ways

    def batch(self, number: int, held_out: bool) -> Episode:
        rng, settings = np.random.default_rng([self._seed, held_out, number]), self._settings
        examples = self._examples[held_out]
        shape = EpisodeShape(settings.shots, settings.queries, settings.encoder.frames)
        wanted = 1 + OPEN_SET_CLASSES if settings.open_set else settings.ways
        classes = examples.distinct_classes(rng, wanted, 2 if held_out else settings.ways).tolist()
        ways = [classes[:1], classes[1:]] if settings.open_set else [[label] for label in classes]
        return draw_episode(rng, examples, ways, shape)

    def error(self, figures: dict[str, float]) -> float:
        # On unseen classes the loss rises with confidence long before accuracy stops improving.
        return 1 - figures["held_out_accuracy"]

    def measure(self, batch: Episode) -> dict[str, Tensor]:
        # One pass, so that batch norm treats the support and the queries alike.
        embedded = self.network.encoder(torch.cat([batch.support.flatten(0, 1), batch.queries]))
        support = embedded[: -len(batch.queries)].unflatten(0, batch.support.shape[:2])
        logits = self.network.episode_logits(support, embedded[-len(batch.queries) :])
        accuracy = (logits.argmax(1) == batch.labels).float().mean()
        return {"loss": self.network.loss(logits, batch.labels), "accuracy": accuracy}


def train_metric(
    training: ClassExamples, held_out: ClassExamples, settings: MetricTraining, run: Run
) -> tuple[ModelFile, pd.DataFrame]:
    torch.manual_seed(run.seed)
    network = channels_last(METRIC_NETWORKS[settings.method](settings.encoder))
    network.encoder.standardise(*training.statistics())
    learner = MetricLearner(network, (training, held_out), settings, run.seed)
    curve = fit(learner, run, f"Training {settings.method}")
    layout = MetricSettings(encoder=settings.encoder)
    sections = {"features": training.features.model_dump(), "network": layout.model_dump()}
    return ModelFile(settings.method, sections, weights_of(network)), curve
