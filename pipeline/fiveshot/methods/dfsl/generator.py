"""DFSL, second stage: the weight generator, on episodes of pseudo-novel and base classes."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import torch
from numpy.random import Generator
from pydantic import PositiveInt
from torch import Tensor

from fiveshot.core.arrays import Integers
from fiveshot.core.devices import best_device
from fiveshot.core.errors import InputError
from fiveshot.core.model_file import ModelFile
from fiveshot.core.weights import weights_of, with_weights
from fiveshot.methods.dfsl.classifier import classification_figures
from fiveshot.methods.dfsl.network import Attention, DfslNetwork, DfslSettings
from fiveshot.methods.patches.network.encoders import Encoder
from fiveshot.methods.patches.segments import EventBank, patch_of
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
    remaining: Tensor
    queries: Tensor
    labels: Tensor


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

    def batch(self, number: int, held_out: bool) -> GeneratorEpisode:
        rng, settings = np.random.default_rng([self._seed, held_out, number]), self._settings
        order = rng.permutation(len(self._seen))
        ways = settings.novel_classes
        labels = np.r_[
            np.arange(settings.novel_queries) % ways,
            rng.integers(ways, len(order), settings.base_queries),
        ]
        support, queries = [], []
        for label in np.unique(np.r_[np.arange(ways), labels]):
            seen, unseen = self._seen[order[label]], self._unseen[order[label]]
            shots = settings.shots if label < ways else 0
            picks = _distinct(rng, len(seen), shots + int(np.sum(labels == label)))
            if shots:
                support.append(seen[picks[:shots]])
            source = unseen if held_out and len(unseen) else seen
            queries.append(source[picks[shots:] % len(source)])
        return GeneratorEpisode(
            torch.stack(support),
            torch.from_numpy(order[ways:]),
            torch.cat(queries),
            torch.from_numpy(np.sort(labels)),
        )

    def measure(self, batch: GeneratorEpisode) -> dict[str, Tensor]:
        logits = self.network.episode_logits(batch.support, batch.remaining, batch.queries)
        return classification_figures(logits, batch.labels)


def _distinct(rng: Generator, available: int, count: int) -> Integers:
    """Indices that repeat only when the class is too small."""
    return np.resize(rng.permutation(available), count)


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
    if len(bank.names) <= settings.novel_classes:
        raise InputError(
            f"the training set has {len(bank.names)} classes, but the generator needs more than"
            f" novel_classes ({settings.novel_classes})"
        )
    layout = DfslSettings(**{**classifier.settings["network"], "attention": settings.attention})
    network = with_weights(DfslNetwork(layout), classifier.tensors)
    curve = fit(
        GeneratorLearner(network, bank, settings, run.seed), run, "Training the weight generator"
    )
    sections = {**classifier.settings, "network": layout.model_dump()}
    return replace(classifier, settings=sections, tensors=weights_of(network)), curve
