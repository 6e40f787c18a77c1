"""Chooses the candidates whose verdicts would teach most."""

import numpy as np

from fiveshot.core.arrays import Floats, Integers
from fiveshot.review.belief import Sounds

POOL = 1000


def most_telling(sounds: Sounds, chances: Floats, open_rows: Integers, count: int) -> Integers:
    """Doubtful ones that resemble many other doubtful ones, and not each other."""
    doubt = np.minimum(chances, 1 - chances)[open_rows] ** 2 + 1e-9
    # Priority sampling: the pool stands for all, however many there are.
    priority = doubt / (1 - np.random.default_rng(0).random(len(sounds))[open_rows])
    size = min(len(doubt), max(POOL, count))
    order = np.argpartition(-priority, min(size, len(doubt) - 1)) if size else open_rows
    floor = priority[order[size]] if size < len(doubt) else 0
    pool, doubt = open_rows[order[:size]], doubt[order[:size]]
    standing_for, chosen = np.maximum(1, floor / doubt), []
    others = sounds[pool[:POOL]]
    alike = sounds[pool].likeness(others)
    for _ in range(min(count, size)):
        worth = np.sqrt(doubt) * (alike @ (doubt * standing_for)[:POOL].astype(np.float32))
        worth[chosen] = -1
        chosen.append(best := int(worth.argmax()))
        doubt = doubt * (1 - sounds[pool].likeness(sounds[pool[[best]]])[:, 0])
    return pool[chosen]
