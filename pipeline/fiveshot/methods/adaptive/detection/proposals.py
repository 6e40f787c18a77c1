"""From per-frame presence and extents to candidate events that do not overlap. Units are frames."""

from dataclasses import dataclass

import numpy as np

from fiveshot.core.arrays import Flags, Floats, Integers

FAINTEST_PRESENCE = 0.01
# A candidate gives way if better ones already cover this much of it.
MOST_COVERED = 0.3


@dataclass(frozen=True)
class Proposals:
    frames: Integers
    """(events,): the frame that proposed each."""
    spans: Floats
    """(events, 2): start and end."""
    scores: Floats
    """(events,): the mean presence."""
    ranks: Floats
    """(events,): higher the nearer the proposing frame is to its event's middle."""

    @classmethod
    def of(cls, presence: Floats, extents: Floats) -> "Proposals":
        """From the frames that locate an event better than those beside them."""
        centres = np.arange(len(presence)) + 0.5
        spans = np.column_stack([centres - extents[:, 0], centres + extents[:, 1]])
        cumulative = np.r_[0, np.cumsum(presence, dtype=np.float64)]
        before, through = np.interp(spans.T, np.arange(len(cumulative)), cumulative)
        scores = (through - before) / extents.sum(axis=1)
        ranks = scores * presence * np.sqrt(extents.min(axis=1) / extents.max(axis=1))
        padded = np.pad(ranks, 1)
        is_peak = (ranks >= padded[:-2]) & (ranks > padded[2:]) & (scores > FAINTEST_PRESENCE)
        return cls(np.arange(len(presence)), spans, scores, ranks)[is_peak]

    def __getitem__(self, index: Flags | Integers) -> "Proposals":
        return Proposals(
            self.frames[index], self.spans[index], self.scores[index], self.ranks[index]
        )

    def survivors(self) -> "Proposals":
        return self[survivors(self.spans, self.ranks)]


def survivors(spans: Floats, ranks: Floats) -> Flags:
    """Greedy suppression: best rank first, each kept unless those before it cover it."""
    kept = np.zeros(len(spans), dtype=bool)
    if len(spans) == 0:
        return kept
    frames = (spans.round() - spans.min().round()).astype(int)
    covered = bytearray(frames.max() + 1)
    for index in np.argsort(-ranks, kind="stable"):
        start, end = frames[index].tolist()
        length = max(1, end - start)
        if covered.count(1, start, start + length) <= MOST_COVERED * length:
            covered[start : start + length] = b"\x01" * length
            kept[index] = True
    return kept
