"""From per-frame presence and reach to candidate events that do not overlap. Units are frames."""

import numpy as np

from fiveshot.core.arrays import Flags, Floats, Integers, ScoredIntervals

FAINTEST_PRESENCE = 0.05
# A candidate gives way if better ones already cover this much of it.
MOST_COVERED = 0.3


def propose(presence: Floats, reach: Floats) -> tuple[Integers, ScoredIntervals, Floats]:
    """The frames that best locate an event, with their events and their ranks.

    An event's score is its mean presence. A frame ranks higher the nearer it is to the middle.
    """
    centres = np.arange(len(presence)) + 0.5
    starts, ends = centres - reach[:, 0], centres + reach[:, 1]
    cumulative = np.r_[0, np.cumsum(presence, dtype=np.float64)]
    edges = np.arange(len(cumulative))
    scores = (np.interp(ends, edges, cumulative) - np.interp(starts, edges, cumulative)) / (
        ends - starts
    )
    ranks = scores * presence * np.sqrt(reach.min(axis=1) / reach.max(axis=1))
    padded = np.pad(ranks, 1)
    is_peak = (ranks >= padded[:-2]) & (ranks > padded[2:]) & (scores > FAINTEST_PRESENCE)
    frames = np.flatnonzero(is_peak)
    return frames, np.c_[starts, ends, scores][frames], ranks[frames]


def survivors(events: ScoredIntervals, ranks: Floats) -> Flags:
    """Greedy suppression: best rank first, each kept unless those before it cover it."""
    kept = np.zeros(len(events), dtype=bool)
    if len(events) == 0:
        return kept
    spans = (events[:, :2].round() - events[:, 0].min().round()).astype(int)
    covered = bytearray(spans.max() + 1)
    for index in np.argsort(-ranks, kind="stable"):
        start, end = spans[index].tolist()
        length = max(1, end - start)
        if covered.count(1, start, start + length) <= MOST_COVERED * length:
            covered[start : start + length] = b"\x01" * length
            kept[index] = True
    return kept
