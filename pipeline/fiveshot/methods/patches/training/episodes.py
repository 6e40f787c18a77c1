"""Few-shot training episodes, in which no query is also a support example."""

from collections import Counter
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from fiveshot.core.arrays import Floats, Integers
from fiveshot.methods.patches.front_end.mel import MelSettings


class ClassExamples(Protocol):
    """Numbered classes, each with two examples or more."""

    @property
    def features(self) -> MelSettings: ...

    @property
    def size(self) -> int: ...

    def statistics(self) -> tuple[float, float]: ...

    def distinct_classes(self, rng: Generator, wanted: int, fewest: int) -> Integers:
        """Up to `wanted` classes that may share an episode; an error if `fewest` cannot."""

    def class_size(self, label: int) -> int: ...

    def patches(self, rng: Generator, label: int, picks: Integers, width: int) -> Floats:
        """(picks, width, bands): these examples of one class."""


@dataclass(frozen=True)
class EpisodeShape:
    shots: int
    most_queries: int
    width: int


@dataclass
class Episode:
    support: Tensor
    """(ways, shots, width, bands)."""
    queries: Tensor
    """(queries, width, bands)."""
    labels: Tensor
    """(queries,): each one's way."""


def shots_and_rest(rng: Generator, available: int, shots: int) -> tuple[Integers, Integers]:
    """Disjoint picks from a class. A small one repeats its shots, to leave one example over."""
    taken, rest = np.split(rng.permutation(available), [min(shots, available - 1)])
    return np.resize(taken, shots), rest


def draw_episode(
    rng: Generator, examples: ClassExamples, ways: list[list[int]], shape: EpisodeShape
) -> Episode:
    """Each way is one class, or an even mixture of several."""
    support, queries = zip(*(_draw_way(rng, examples, way, shape) for way in ways), strict=True)
    labels = np.repeat(np.arange(len(ways)), [len(patches) for patches in queries])
    return Episode(*map(torch.from_numpy, (np.stack(support), np.concatenate(queries), labels)))


def _draw_way(
    rng: Generator, examples: ClassExamples, classes: list[int], shape: EpisodeShape
) -> tuple[Floats, Floats]:
    turns = np.resize(classes, shape.shots + shape.most_queries).tolist()
    shots_of, queries_of = Counter(turns[: shape.shots]), Counter(turns[shape.shots :])
    support, queries = [], []
    for label in dict.fromkeys(turns):
        shots, rest = shots_and_rest(rng, examples.class_size(label), shots_of[label])
        patches = examples.patches(rng, label, np.r_[shots, rest[: queries_of[label]]], shape.width)
        support.append(patches[: len(shots)])
        queries.append(patches[len(shots) :])
    return np.concatenate(support), np.concatenate(queries)
