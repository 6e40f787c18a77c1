"""One system's hits and errors on one recording, and the errors most worth a look."""

from dataclasses import dataclass

import numpy as np

from fiveshot.challenge.scoring.measure import judge
from fiveshot.core.arrays import Floats, Intervals
from fiveshot.core.intervals import iou
from fiveshot.core.labelled import ClassEvents
from fiveshot.detection.events import LOWEST_SCORE, Events
from fiveshot.detection.matching import MIN_IOU


@dataclass(frozen=True)
class Error:
    kind: str
    """One of "false" and "miss"."""
    start: float
    end: float
    explanation: str


@dataclass(frozen=True)
class Outcome:
    hits: Intervals
    false_alarms: Intervals
    misses: Intervals
    worst: list[Error]


def examine(events: Events, scores: Events, queries: ClassEvents, most: int) -> Outcome:
    """The worst are the `most` surest false alarms, and as many misses that scored least."""
    hit, is_false, found = judge(events.times, queries)
    false_alarms, misses = events[is_false], queries.positives[~found]
    worst = []
    for i in np.argsort(-false_alarms.scores, kind="stable")[:most]:
        span = false_alarms.times[i]
        reason = _near_match(span, queries.positives, "a call") or "Nothing is marked here."
        confidence = f"Confidence {false_alarms.scores[i]:.2f}."
        worst.append(Error("false", span[0], span[1], f"{confidence} {reason}"))
    # The miss that scored least is the one that no threshold would have saved.
    best = _best_scores(scores, misses)
    for i in np.argsort(best, kind="stable")[:most]:
        score = f"Scored {best[i]:.2f} at best." if best[i] else f"Scored under {LOWEST_SCORE}."
        reason = _near_match(misses[i], events.times, "a prediction") or "Nothing was predicted."
        worst.append(Error("miss", misses[i, 0], misses[i, 1], f"{score} {reason}"))
    return Outcome(events.times[hit], false_alarms.times, misses, worst)


def _best_scores(scores: Events, spans: Intervals) -> Floats:
    firsts = np.searchsorted(np.maximum.accumulate(scores.times[:, 1]), spans[:, 0], "right")
    lasts = np.searchsorted(scores.times[:, 0], spans[:, 1])
    return np.array(
        [
            scores.scores[first:last][scores.times[first:last, 1] > start].max(initial=0)
            for first, last, start in zip(firsts, lasts, spans[:, 0], strict=True)
        ]
    )


def _near_match(span: Floats, others: Intervals, name: str) -> str | None:
    overlap = iou(span, others).max(initial=0)
    if overlap > MIN_IOU:
        return f"It overlaps {name} that is already matched."
    return f"It overlaps {name}, but by only {overlap:.0%}." if overlap > 0 else None
