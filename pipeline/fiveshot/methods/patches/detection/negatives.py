"""Chooses a file's negative examples, with no label beyond the shots."""

from collections.abc import Callable
from typing import Literal

import numpy as np
import torch
from numpy.random import Generator
from pydantic import Field, PositiveInt
from torch import Tensor
from torch.nn.functional import normalize

from fiveshot.core.arrays import Integers
from fiveshot.core.settings import Settings


class NegativeSettings(Settings):
    strategy: Literal["random", "reselect", "gaps", "gaps+reselect"] = "reselect"
    count: PositiveInt | Literal["all"] = 200
    surplus: float = Field(default=3, ge=1)
    """Reselection looks at this many times `count` random windows."""
    background_quantile: float = Field(default=0.85, gt=0, le=1)
    """This quantile of their distances is taken for background, even in a dense file."""
    reach: float = Field(default=0.5, ge=0, lt=1)
    """Windows within this share of the way from the shots to the background are rejected."""


def reselect(candidates: Tensor, shots: list[Tensor], settings: NegativeSettings) -> Tensor:
    """Which candidates are far enough from the shots' prototype to be trusted as negatives.

    The report describes reselection only in outline; this rule is ours.
    """
    means = normalize(torch.stack([normalize(windows, dim=1).mean(0) for windows in shots]), dim=1)
    distances = 1 - normalize(candidates, dim=1) @ normalize(means.sum(0), dim=0)
    # Each shot is measured against the others; against itself it would seem too near.
    others = normalize(means.sum(0) - means, dim=1) if len(means) > 1 else means
    background = distances.quantile(settings.background_quantile)
    target = torch.minimum((1 - (means * others).sum(1)).mean(), background)
    return distances >= torch.lerp(target, background, settings.reach)


def choose_negatives(
    rng: Generator,
    windows: int,
    in_gaps: Integers,
    shots: list[Tensor],
    embed: Callable[[Integers], Tensor],
    settings: NegativeSettings,
) -> Integers:
    """The numbers of the negative windows, out of `windows` in the file.

    Without any window in the gaps, both gap strategies fall back on reselection.
    """
    count = windows if settings.count == "all" else min(settings.count, windows)
    if settings.strategy == "random":
        return rng.choice(windows, count, replace=False)
    share = {"reselect": 0, "gaps": count, "gaps+reselect": count // 2}[settings.strategy]
    from_gaps = rng.choice(in_gaps, min(share, len(in_gaps)), replace=False)
    if settings.strategy == "gaps" and len(from_gaps):
        return from_gaps
    candidates = rng.choice(windows, min(windows, round(settings.surplus * count)), replace=False)
    # Survivors are taken at random: the farthest would be mere silence.
    trusted = candidates[reselect(embed(candidates), shots, settings).cpu().numpy()]
    return np.concatenate([from_gaps, np.setdiff1d(trusted, from_gaps, assume_unique=True)])[:count]
