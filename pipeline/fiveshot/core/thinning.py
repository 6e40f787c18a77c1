"""Picks a few of many, at even steps."""

import numpy as np

from fiveshot.core.arrays import Integers


def even_steps(count: int, most: int) -> Integers:
    """Up to `most` positions among `count` items, from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)
