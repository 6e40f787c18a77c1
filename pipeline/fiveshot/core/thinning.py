"""Picks a few of many, spread evenly."""

import numpy as np

from fiveshot.core.arrays import Integers


def even_steps(count: int, most: int) -> Integers:
    """Up to `most` positions among `count` items, from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def even_middles(count: int, most: int) -> Integers:
    """The middles of up to `most` equal parts, so that each stands for as many items."""
    kept = min(count, most)
    return (2 * np.arange(kept) + 1) * count // max(1, 2 * kept)
