"""A few numbers for each sound, in which distance is measured against the search's own variety."""

import numpy as np

from fiveshot.core.arrays import Floats, Integers
from fiveshot.survey.search import Search

SIZE, FITTED_ROWS, BLOCK_ROWS = 48, 4000, 16384
REACH = 0.65
"""The squared distance at which sounds stop being alike, as a share of its mean over all pairs."""
DECIBELS_AN_OCTAVE = 12
"""This much louder is taken to differ as much as twice as high, or twice as long."""


def features_of(search: Search) -> Floats:
    """A method that gives none is left with each call's length, frequencies and loudness."""
    if (features := search.features()).shape[1]:
        return features
    table = search.candidates
    sizes = np.c_[table[["LowFreq", "HighFreq", "PeakFreq"]], table["Endtime"] - table["Starttime"]]
    traits = np.c_[np.log2(sizes.clip(min=1e-6)), table["SNR"] / DECIBELS_AN_OCTAVE]
    return np.nan_to_num(traits).astype(np.float16)


class Space:
    """The principal components of some rows of features."""

    def __init__(self, features: Floats, rows: Integers) -> None:
        spread = features[rows[:: len(rows) // FITTED_ROWS + 1]].astype(np.float32)
        self._centre = spread.sum(axis=0) / max(len(spread), 1)
        spread -= self._centre
        variances, axes = np.linalg.eigh(spread.T @ spread / max(len(spread), 1))
        mean_square_distance = max(2 * float(variances[-SIZE:].sum()), 1e-3)
        self._axes = axes[:, -SIZE:] / (REACH * mean_square_distance) ** 0.5

    def positions(self, features: Floats, rows: Integers | None = None) -> Floats:
        """In blocks, since a million rows of features would not fit in memory a second time."""
        rows = np.arange(len(features)) if rows is None else rows
        positions = np.empty((len(rows), self._axes.shape[1]), np.float32)
        for first in range(0, len(rows), BLOCK_ROWS):
            block = slice(first, first + BLOCK_ROWS)
            positions[block] = (features[rows[block]] - self._centre) @ self._axes
        return positions
