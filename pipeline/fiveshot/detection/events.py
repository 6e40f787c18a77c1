"""Scored stretches of one recording: a method's windows or proposals, and the events from them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fiveshot.core.arrays import Flags, Floats, Integers, Intervals
from fiveshot.core.intervals import overlaps

# Lower scores are not kept, so that hours of silence cost no memory.
LOWEST_SCORE = 0.05


@dataclass(frozen=True)
class Events:
    times: Intervals
    """(events, 2), in seconds and in onset order."""
    scores: Floats
    """(events,), from 0 to 1."""
    features: Floats
    """(events, size). Sounds that are alike lie close. A method without features has size 0."""

    @classmethod
    def plain(cls, times: Intervals, scores: Floats) -> "Events":
        return cls(times, np.asarray(scores, float), np.empty((len(times), 0), np.float16))

    @classmethod
    def join(cls, parts: Iterable["Events"]) -> "Events":
        if not (parts := list(parts)):
            return cls.plain(np.empty((0, 2)), np.empty(0))
        return cls(
            np.concatenate([part.times for part in parts]),
            np.concatenate([part.scores for part in parts]),
            np.concatenate([part.features for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, index: slice | Flags | Integers) -> "Events":
        return Events(self.times[index], self.scores[index], self.features[index])

    def outside(self, spans: Intervals) -> "Events":
        """Those whose middles lie in none of the spans."""
        return self[~overlaps(np.c_[self.middles, self.middles], spans)]

    @property
    def middles(self) -> Floats:
        return self.times.mean(axis=1)
