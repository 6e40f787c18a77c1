"""Chooses the candidates whose verdicts would teach most."""

import math

import numpy as np

from fiveshot.core.arrays import Floats, Integers
from fiveshot.review.belief import Sounds

POOL = 500
"""A choice is made among this many, which stand for all the others."""
# Doubt is greatest at these log-odds, and falls away at this rate. It lies a little above the
# threshold, since calls are the rarer kind and a yes tells more.
MOST_DOUBTFUL, DOUBT_FALL = 0.9, 1.8
# A kind of detection that nobody has seen is asked about if it makes up this share of them,
LEAST_UNSEEN = 0.04
# but such questions fill no more than this share of a batch.
MOST_UNSEEN = 0.4


def most_telling(
    sounds: Sounds, logits: Floats, open_rows: Integers, seen: Sounds, count: int
) -> Integers:
    """Typical ones of the kinds that are trusted unseen, then doubtful ones that are not alike."""
    luck = 1 - np.random.default_rng(0).random(len(sounds))
    detections = open_rows[logits[open_rows] > 0]
    pool, _ = _pool(detections, np.ones(len(detections)), luck, POOL)
    chosen = pool[_unseen(sounds[pool], seen, math.ceil(MOST_UNSEEN * count))]

    rows = open_rows[~np.isin(open_rows, chosen)]
    doubt = np.exp(-DOUBT_FALL * abs(logits - MOST_DOUBTFUL)) + 1e-12
    pool, weights = _pool(rows, doubt[rows], luck, max(POOL, count))
    others = _doubtful(sounds[pool], doubt[pool], weights, sounds[chosen], count - len(chosen))
    return np.r_[chosen, pool[others]]


def _pool(rows: Integers, weights: Floats, luck: Floats, size: int) -> tuple[Integers, Floats]:
    """Priority sampling: some of the rows, each with the weight that it stands for."""
    if len(rows) <= size:
        return rows, weights
    priority = weights / luck[rows]
    order = np.argpartition(-priority, size)
    return rows[order[:size]], np.maximum(weights[order[:size]], priority[order[size]])


def _unseen(pool: Sounds, seen: Sounds, count: int) -> list[int]:
    """A look-alike that the detector is sure of raises no doubt, so doubt would never find it."""
    alike, novelty = pool.likeness(pool), 1 - pool.likeness(seen).max(axis=1, initial=0)
    chosen: list[int] = []
    while len(chosen) < min(count, len(pool)):
        shares = novelty * (alike @ novelty) / len(pool)
        if shares.max() < LEAST_UNSEEN:
            break
        chosen.append(int(shares.argmax()))
        novelty = novelty * (1 - alike[chosen[-1]])
    return chosen


def _doubtful(pool: Sounds, doubt: Floats, weights: Floats, taken: Sounds, count: int) -> list[int]:
    """Each resembles many other doubtful ones, and none that is taken already."""
    company = pool.likeness(pool[:POOL]) @ weights[:POOL].astype(np.float32)
    worth = doubt * np.sqrt(company) * _unlikeness(pool, taken)
    chosen: list[int] = []
    while len(chosen) < min(count, len(pool)):
        worth[chosen] = -1
        chosen.append(int(worth.argmax()))
        worth *= _unlikeness(pool, pool[np.array(chosen[-1:])])
    return chosen


def _unlikeness(sounds: Sounds, others: Sounds) -> Floats:
    return np.prod(1 - 0.99 * sounds.likeness(others) ** 2, axis=1)
