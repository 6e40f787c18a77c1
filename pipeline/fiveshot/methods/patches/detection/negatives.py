"""Chooses negative examples, with no label beyond the ones that were given."""

import math
from typing import Literal, Protocol

import numpy as np
import torch
from numpy.random import Generator
from pydantic import Field, NonNegativeInt, PositiveInt
from torch import Tensor
from torch.nn.functional import normalize

from fiveshot.core.arrays import Flags, Floats, Integers
from fiveshot.core.settings import Settings
from fiveshot.methods.patches.network.few_shot import FewShotNetwork

# Given as much weight, a few false alarms would take the fainter calls away with them.
MARKED_WINDOWS_FOR_HALF = 20


class NegativeSettings(Settings):
    strategy: Literal["random", "reselect", "gaps", "gaps+reselect"] = "reselect"
    count: PositiveInt | Literal["all"] = 200
    surplus: float = Field(default=3, ge=1)
    """Reselection looks at this many times `count` random windows."""
    quiet_share: float = Field(default=0.2, ge=0, le=1)
    """Directions are taken from the mean of this share of them, the quietest; if 0, from zero."""
    background_quantile: float = Field(default=0.85, gt=0, le=1)
    """This quantile of their distances is taken for background, even in a dense file."""
    reach: float = Field(default=0.5, ge=0, lt=1)
    """Windows within this share of the way from the shots to the background are rejected."""
    mining_rounds: NonNegativeInt = 0
    mined_per_round: PositiveInt = 20
    mining_windows: PositiveInt = 4000
    """Mining looks at no more of the gaps than this."""


class Pool(Protocol):
    count: int
    in_gaps: Integers

    def embed(self, numbers: Integers) -> tuple[Tensor, Floats]: ...


def reselect(
    candidates: Tensor, levels: Floats, shots: list[Tensor], settings: NegativeSettings
) -> Flags:
    """Which candidates, (windows, size), are far enough from the shots to be trusted as negatives.

    The report describes reselection only in outline; this rule is ours.
    """
    if quiet := int(settings.quiet_share * len(levels)):
        # All windows share the noise. Left in, it puts silence nearer to the shots than loud calls.
        noise = candidates[np.argsort(levels)[:quiet]].mean(0)
        candidates, shots = candidates - noise, [windows - noise for windows in shots]
    means = normalize(torch.stack([normalize(windows, dim=1).mean(0) for windows in shots]), dim=1)
    distances = 1 - normalize(candidates, dim=1) @ normalize(means.sum(0), dim=0)
    # Each shot is measured against the others; against itself it would seem too near.
    others = normalize(means.sum(0) - means, dim=1) if len(means) > 1 else means
    background = distances.quantile(settings.background_quantile)
    target = torch.minimum((1 - (means * others).sum(1)).mean(), background)
    return (distances >= torch.lerp(target, background, settings.reach)).cpu().numpy()


def choose_background(
    rng: Generator, pool: Pool, shots: list[Tensor], settings: NegativeSettings
) -> tuple[Integers, Tensor]:
    """The numbers of the ordinary negative windows, and their embeddings.

    Without any window in the gaps, both gap strategies fall back on reselection.
    """
    count = pool.count if settings.count == "all" else min(settings.count, pool.count)
    if settings.strategy == "random":
        numbers = rng.choice(pool.count, count, replace=False)
        return numbers, pool.embed(numbers)[0]
    share = {"reselect": 0, "gaps": count, "gaps+reselect": count // 2}[settings.strategy]
    from_gaps = rng.choice(pool.in_gaps, min(share, len(pool.in_gaps)), replace=False)
    if settings.strategy == "gaps" and len(from_gaps):
        return from_gaps, pool.embed(from_gaps)[0]
    drawn = rng.choice(pool.count, min(pool.count, round(settings.surplus * count)), replace=False)
    numbers = np.r_[from_gaps, drawn]
    embeddings, levels = pool.embed(numbers)
    is_trusted = reselect(embeddings[len(from_gaps) :], levels[len(from_gaps) :], shots, settings)
    # Survivors are taken at random: the farthest would be mere silence.
    is_kept = np.r_[np.ones(len(from_gaps), bool), is_trusted & ~np.isin(drawn, from_gaps)]
    kept = np.flatnonzero(is_kept)[:count]
    return numbers[kept], embeddings[kept]


def negative_class(background: Tensor, marked: Tensor, mined: Tensor) -> Tensor:
    """All are (windows, size). Marked ones fill up to half, and mined ones half of the result."""
    weight = min(1, len(marked) / MARKED_WINDOWS_FOR_HALF)
    return _mixed(_mixed(background, marked, weight), mined, 1)


def _mixed(first: Tensor, second: Tensor, weight: float) -> Tensor:
    """Both, repeated so that the second has `weight` times as many rows as the first."""
    if not len(second):
        return first
    turns = torch.arange(max(len(first), math.ceil(len(second) / weight)), device=first.device)
    fewer_turns = turns[: round(weight * len(turns))]
    return torch.cat([first[turns % len(first)], second[fewer_turns % len(second)]])


def mine(
    network: FewShotNetwork,
    positives: Tensor,
    negatives: tuple[Tensor, Tensor, Tensor],
    in_gaps: Tensor,
    settings: NegativeSettings,
) -> Tensor:
    """The mined negatives, with the gap windows added that are most surely taken for calls.

    `negatives` are the background, marked and mined ones so far. All are (windows, size).
    """
    target, (background, marked, mined) = network.summarise(positives), negatives
    for _ in range(settings.mining_rounds):
        against = network.summarise(negative_class(background, marked, mined))
        scores = network.probability(target, against, in_gaps)
        worst = scores.argsort(descending=True, stable=True)[: settings.mined_per_round]
        mined = torch.cat([mined, in_gaps[worst[scores[worst] >= 0.5]]])
    return mined
