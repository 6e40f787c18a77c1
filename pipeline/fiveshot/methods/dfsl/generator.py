"""DFSL, second stage: the weight generator, on episodes of pseudo-novel and base classes."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import torch
from numpy.random import Generator
from pydantic import PositiveInt
from torch import Tensor

from fiveshot.core.devices import best_device
from fiveshot.core.errors import InputError
from fiveshot.core.model_file import ModelFile
from fiveshot.core.weights import weights_of, with_weights
from fiveshot.methods.dfsl.classifier import classification_figures
from fiveshot.methods.dfsl.network import Attention, DfslNetwork, DfslSettings
from fiveshot.methods.patches.network.encoders import Encoder
from fiveshot.methods.patches.training.episodes import shots_and_rest
from fiveshot.methods.patches.training.events import EventBank, patch_of
from fiveshot.training.fitting import fit
from fiveshot.training.loop import Learner, LoopSettings, Run

MOST_EVENTS_PER_CLASS = 48


class GeneratorTraining(LoopSettings):
    attention: Attention = "per_example"
    episodes: PositiveInt = 400
    novel_classes: PositiveInt = 5
    shots: PositiveInt = 5
    novel_queries: PositiveInt = 25
    base_queries: PositiveInt = 25
    held_out_batches: PositiveInt = 20


@dataclass
class GeneratorEpisode:
    support: Tensor
    """(novel classes, shots, size)."""
    remaining: Tensor
    """(other classes,): the numbers of the classes that stay base classes."""
    queries: Tensor
    """(queries, size)."""
    labels: Tensor
    """(queries,): positions among the novel classes, and then among the remaining ones."""


class GeneratorLearner(Learner[GeneratorEpisode]):
    """The encoder is frozen, so episodes are drawn from embeddings that are computed once."""

    is_fine_tuning = True

    def __init__(
        self, network: DfslNetwork, bank: EventBank, settings: GeneratorTraining, seed: int
    ) -> None:
        super().__init__(network, settings.episodes, settings)
        self._settings, self._seed, self.network = settings, seed, network
        self.chance = 1 / len(bank.names)
        encoder = network.encoder.requires_grad_(False).eval().to(best_device())
        rng = np.random.default_rng(seed)
        self._seen, self._unseen = (_embedded(rng, encoder, part) for part in bank.split())
        self._splittable = [label for label, seen in enumerate(self._seen) if len(seen) >= 2]

    def batch(self, number: int, held_out: bool) -> GeneratorEpisode:
        rng, settings = np.random.default_rng([self._seed, held_out, number]), self._settings
        ways = settings.novel_classes
        novel = rng.choice(self._splittable, ways, replace=False)
        order = np.r_[novel, np.delete(np.arange(len(self._seen)), novel)]
        labels = np.r_[
            np.arange(settings.novel_queries) % ways,
            rng.integers(ways, len(order), settings.base_queries),
        ]
        support, queries = [], []
        for label in np.unique(np.r_[np.arange(ways), labels]):
            seen, unseen = self._seen[order[label]], self._unseen[order[label]]
            shots, rest = shots_and_rest(rng, len(seen), settings.shots if label < ways else 0)
            if label < ways:
                support.append(seen[shots])
            source = (
                unseen[rng.permutation(len(unseen))] if held_out and len(unseen) else seen[rest]
            )
            queries.append(source[np.arange(np.sum(labels == label)) % len(source)])
        return GeneratorEpisode(
            torch.stack(support),
            torch.from_numpy(order[ways:]),
            torch.cat(queries),
            torch.from_numpy(np.sort(labels)),
        )

    def measure(self, batch: GeneratorEpisode) -> dict[str, Tensor]:
        logits = self.network.episode_logits(batch.support, batch.remaining, batch.queries)
        return classification_figures(logits, batch.labels)


@torch.no_grad()
def _embedded(rng: Generator, encoder: Encoder, bank: EventBank) -> list[Tensor]:
    embedded = []
    for events in bank.events:
        picks = rng.permutation(len(events))[:MOST_EVENTS_PER_CLASS]
        patches = [patch_of(rng, events[i], encoder.settings.frames) for i in picks]
        if patches:
            embedded.append(encoder(torch.from_numpy(np.stack(patches)).to(best_device())).cpu())
        else:
            embedded.append(torch.empty(0, encoder.size))
    return embedded


def train_generator(
    classifier: ModelFile, bank: EventBank, settings: GeneratorTraining, run: Run
) -> tuple[ModelFile, pd.DataFrame]:
    if (usable := sum(len(events) >= 2 for events in bank.events)) <= settings.novel_classes:
        raise InputError(
            f"the training set has {usable} classes with two or more events, but the generator"
            f" needs more than novel_classes ({settings.novel_classes})"
        )
    layout = DfslSettings(**{**classifier.settings["network"], "attention": settings.attention})
    network = with_weights(DfslNetwork(layout), classifier.tensors)
    curve = fit(
        GeneratorLearner(network, bank, settings, run.seed), run, "Training the weight generator"
    )
    sections = {**classifier.settings, "network": layout.model_dump()}
    return replace(classifier, settings=sections, tensors=weights_of(network)), curve
