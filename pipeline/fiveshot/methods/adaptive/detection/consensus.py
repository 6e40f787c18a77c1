"""An animal repeats itself, so an event is judged together with the like ones around it.

That evens out the chance in each one's score. Times are in frames, and scores in log-odds.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from scipy.special import expit

from fiveshot.core.arrays import Floats
from fiveshot.detection.events import Events

# A neighbour's vote fades to nothing at this distance in time.
REACH_FRAMES = 960
# It falls by e at this squared distance between features,
LIKENESS = 0.1
# where an event's own vote is this. Only the very same sound would have a whole one.
OWN_VOTE = 0.03
EVENTS_AT_ONCE = 256


def with_consensus(
    blocks: Iterable[tuple[Events, float]], weight: float
) -> Iterator[tuple[Events, float]]:
    """Each score moves by `weight` towards the vote. An event waits until its neighbours are in."""
    known: list[Events] = []
    done, reached = 0, 0.0
    for block, reached in blocks:
        events = Events.join([*known, block])
        onsets = events.times[:, 0]
        due = max(done, int(np.searchsorted(onsets, onsets.max(initial=0) - REACH_FRAMES)))
        yield _judged(events, done, due, weight), reached
        needless = int(np.searchsorted(onsets, onsets[due:].min(initial=np.inf) - REACH_FRAMES))
        known, done = [events[needless:]], due - needless
    for events in known:
        yield _judged(events, done, len(events), weight), reached


def _judged(events: Events, first: int, last: int, weight: float) -> Events:
    own = events[first:last]
    starts = range(first, last, EVENTS_AT_ONCE)
    votes = [_vote(events, at, min(at + EVENTS_AT_ONCE, last)) for at in starts]
    return replace(own, scores=own.scores + weight * (np.concatenate([[], *votes]) - own.scores))


def _vote(events: Events, first: int, last: int) -> Floats:
    onsets = events.times[:, 0]
    start, stop = np.searchsorted(onsets, onsets[[first, last - 1]] + [-REACH_FRAMES, REACH_FRAMES])
    near, rows = events[start:stop], np.arange(first, last) - start
    features = near.features.astype(np.float32)
    squares = (features**2).sum(axis=1)
    distances = squares[rows, None] + squares - 2 * features[rows] @ features.T
    gaps = np.abs(onsets[first:last, None] - onsets[start:stop])
    votes = np.exp(-distances / LIKENESS) * (1 - gaps / REACH_FRAMES).clip(min=0)
    # Faint scraps are many and alike, and must not outvote a call.
    votes *= np.sqrt(expit(near.scores))
    votes[np.arange(len(rows)), rows] = OWN_VOTE
    mean: Floats = votes @ near.scores / votes.sum(axis=1)
    return mean
