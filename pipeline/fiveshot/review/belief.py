"""Corrects the detector's log-odds from verdicts: a Gaussian process with a logistic likelihood.

The correction has three parts: one that sounds share if they are alike, one that is linear in the
features and in the detector's own log-odds, and one for each recording.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import expit

from fiveshot.core.arrays import Flags, Floats, Integers
from fiveshot.core.thinning import even_steps

# The prior's variances, in squared log-odds.
ALIKE, SHIFT, SLOPE, DIRECTION, RECORDING = 10, 3, 0.2, 2, 4
TRUST = 1.35
"""The weight of the detector's log-odds before any verdict."""
# All verdicts are fitted, but only this many shape the correction, so a verdict's cost is bounded.
MOST_ANCHORS = 400
NEWTON_STEPS, JITTER, BLOCK_ROWS = 30, 1e-3, 2048
NO_RECORDING = -1


@dataclass(frozen=True)
class Sounds:
    positions: Floats
    """(sounds, size), scaled so that sounds one unit apart are no longer much alike."""
    logits: Floats
    """(sounds,): the detector's log-odds."""
    recordings: Integers
    """(sounds,): a number, or NO_RECORDING."""

    def __len__(self) -> int:
        return len(self.logits)

    def __getitem__(self, rows: slice | Integers) -> "Sounds":
        return Sounds(self.positions[rows], self.logits[rows], self.recordings[rows])

    def __add__(self, other: "Sounds") -> "Sounds":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Sounds(*(np.concatenate(pair) for pair in pairs))

    def likeness(self, other: "Sounds") -> Floats:
        """(sounds, others), from 0 to 1."""
        own, others = self.positions, other.positions
        exponent: Floats = own @ (2 * others.T)
        exponent -= np.square(own).sum(axis=1, keepdims=True)
        exponent -= np.square(others).sum(axis=1)
        # Results too small for a normal float are many times slower to work with.
        return np.exp(exponent.clip(-30, 0, out=exponent), out=exponent)

    @property
    def trends(self) -> Floats:
        """(sounds, size + 2): what the linear part is linear in."""
        shift, slope = np.full_like(self.logits, SHIFT**0.5), SLOPE**0.5 * self.logits
        return np.column_stack([shift, slope, DIRECTION**0.5 * self.positions])

    def covariance(self, other: "Sounds") -> Floats:
        is_beside = (self.recordings[:, None] == other.recordings) & (other.recordings >= 0)
        return ALIKE * self.likeness(other) + self.trends @ other.trends.T + RECORDING * is_beside


class Belief:
    """The most probable correction, given which of the judged sounds are calls."""

    def __init__(self, judged: Sounds, is_call: Flags) -> None:
        self._anchors = anchors = judged[even_steps(len(judged), MOST_ANCHORS)]
        prior = anchors.covariance(anchors) + JITTER * np.eye(len(anchors))
        basis, offsets = judged.covariance(anchors).astype(float), TRUST * judged.logits

        def loss(weights: Floats) -> float:
            margins = np.where(is_call, 1, -1) * (offsets + basis @ weights)
            return float(np.logaddexp(0, -margins).sum() + weights @ prior @ weights / 2)

        weights = np.zeros(len(anchors))
        for _ in range(NEWTON_STEPS if len(anchors) else 0):
            chances = expit(offsets + basis @ weights)
            gradient = basis.T @ (is_call - chances) - prior @ weights
            curvature = prior + basis.T @ (basis * (chances * (1 - chances))[:, None])
            step = cho_solve(cho_factor(curvature), gradient)
            # Where the detector is sure and wrong, a whole step overshoots.
            weights = min((weights + step / 2**halvings for halvings in range(8)), key=loss)
            if step @ gradient < 1e-6:
                break
        self._weights = weights.astype(np.float32)

    def logits(self, sounds: Sounds) -> Floats:
        anchors, weights = self._anchors, self._weights
        direction = anchors.trends.T @ weights
        # The last place is that of NO_RECORDING.
        by_recording = np.zeros(np.r_[sounds.recordings, anchors.recordings].max(initial=0) + 2)
        np.add.at(by_recording, anchors.recordings, RECORDING * weights)
        by_recording[NO_RECORDING] = 0
        logits: Floats = TRUST * sounds.logits + by_recording[sounds.recordings]
        for first in range(0, len(sounds), BLOCK_ROWS):
            block = sounds[rows := slice(first, first + BLOCK_ROWS)]
            logits[rows] += block.likeness(anchors) @ (ALIKE * weights) + block.trends @ direction
        return logits
