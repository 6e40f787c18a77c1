"""The distributions that simulator settings are stated in."""

import math
from typing import TypeAlias, TypeVar

from numpy.random import Generator

Range: TypeAlias = tuple[float, float]
Name = TypeVar("Name", bound=str)


def uniform(rng: Generator, bounds: Range) -> float:
    return bounds[0] + (bounds[1] - bounds[0]) * rng.random()


def log_uniform(rng: Generator, bounds: Range) -> float:
    return float(bounds[0] * (bounds[1] / bounds[0]) ** rng.random())


def log_normal(rng: Generator, spread: float) -> float:
    return math.exp(spread * rng.standard_normal())


def happens(rng: Generator, probability: float) -> bool:
    return rng.random() < probability


def weighted(rng: Generator, weights: dict[Name, float]) -> Name:
    """One key, drawn in proportion to its value."""
    remaining = rng.random() * sum(weights.values())
    for name, weight in weights.items():
        remaining -= weight
        if remaining < 0:
            return name
    raise ValueError("the weights must have a positive sum")
