"""Which events are hits. Each call is found once at most, by the most confident event that can."""

from collections import defaultdict, deque

import numpy as np

from fiveshot.core.arrays import Flags, Floats, Intervals
from fiveshot.core.intervals import matching_pairs, overlaps


def hits(events: Intervals, confidences: Floats, calls: Intervals, min_iou: float) -> Flags:
    """The hits above any threshold are as many as any matching of those events could have.

    Events are taken in order of confidence, and one may move earlier hits to other calls.
    """
    reachable: dict[int, list[int]] = defaultdict(list)
    for event, call in np.transpose(matching_pairs(events, calls, min_iou)).tolist():
        reachable[event].append(call)
    finder_of: dict[int, int] = {}
    call_of: dict[int, int] = {}
    for event in sorted(reachable, key=lambda event: -confidences[event]):
        _add(event, reachable, finder_of, call_of)
    is_hit = np.zeros(len(events), bool)
    is_hit[list(call_of)] = True
    return is_hit


def _add(
    event: int, reachable: dict[int, list[int]], finder_of: dict[int, int], call_of: dict[int, int]
) -> None:
    """Search outwards for a free call, and shift each event on the way to it along by one."""
    reached_by, waiting = {}, deque([event])
    while waiting:
        current = waiting.popleft()
        for call in (call for call in reachable[current] if call not in reached_by):
            reached_by[call] = current
            if call in finder_of:
                waiting.append(finder_of[call])
                continue
            free: int | None = call
            while free is not None:
                mover = finder_of[free] = reached_by[free]
                call_of[mover], free = free, call_of.get(mover)
            return


def matches_any(spans: Intervals, others: Intervals, min_iou: float) -> Flags:
    return np.isin(np.arange(len(spans)), matching_pairs(spans, others, min_iou)[0])


def is_excused(spans: Intervals, shots: Intervals, searched_from: float, min_iou: float) -> Flags:
    """A search reports nothing whose middle is in a shot, or before the place where it began."""
    middles = spans.mean(axis=1)
    is_shot = overlaps(np.c_[middles, middles], shots) | matches_any(spans, shots, min_iou)
    return is_shot | (middles < searched_from)
