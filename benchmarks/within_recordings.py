"""For accuracy.py: five-shot tasks inside one recording, scored as the challenge does."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from across_recordings import Searcher, Survey
from fiveshot.audio.source import OnDisk
from fiveshot.challenge.data.annotations import read_classes
from fiveshot.challenge.data.layout import find_recordings
from fiveshot.challenge.scoring.measure import Counts, after_shots, count_events
from fiveshot.core.intervals import lengths
from fiveshot.core.labelled import ClassEvents
from fiveshot.core.limits import SHORTEST_SHOT_SECONDS
from fiveshot.detection.examples import Examples, Marked


@dataclass(frozen=True)
class Task:
    source: str
    audio: Path
    events: ClassEvents


def tasks_in_set(folder: Path, fewest_events: int) -> Iterator[Task]:
    """A task for each class of each recording."""
    for recording in find_recordings(folder):
        for events in read_classes(recording.table).values():
            usable = events.positives[lengths(events.positives) >= SHORTEST_SHOT_SECONDS]
            if len(usable) >= fewest_events:
                yield Task(recording.subset, recording.audio, replace(events, positives=usable))


def tasks_in_survey(survey: Survey, fewest_events: int) -> Iterator[Task]:
    for label in survey.labels:
        for path in survey.recordings:
            if len((events := survey.events(path, label)).positives) >= fewest_events:
                yield Task(survey.name, path, events)


def f_by_source(tasks: Iterable[Task], measure: Callable[[Task], Counts]) -> dict[str, float]:
    """In percent, and in the order of the names."""
    pooled: dict[str, Counts] = defaultdict(Counts)
    for task in tasks:
        pooled[task.source] += measure(task)
    return {source: 100 * pooled[source].f_measure for source in sorted(pooled)}


def from_first(searcher: Searcher, task: Task, count: int = 5, complete: bool = True) -> Counts:
    shots, unknown = task.events.positives[:count], task.events.unknown
    marked = Marked(
        OnDisk(task.audio), shots, unknown=unknown[unknown[:, 0] < shots[-1, 0]], complete=complete
    )
    return count_events(_found(searcher, marked), after_shots(task.events, count))


def from_random(searcher: Searcher, task: Task, draws: int) -> Counts:
    """Five shots from anywhere and no other label, scored on all other events."""
    total, positives = Counts(), task.events.positives
    for draw in range(draws):
        rng = np.random.default_rng([draw, len(positives)])
        chosen = np.sort(rng.choice(len(positives), 5, replace=False))
        rest = replace(task.events, positives=np.delete(positives, chosen, axis=0))
        total += count_events(_found(searcher, Marked(OnDisk(task.audio), positives[chosen])), rest)
    return total


def _found(searcher: Searcher, marked: Marked) -> np.ndarray:
    target = searcher.method.learn(Examples((marked,)))
    events = searcher.candidates(target, marked.source, marked.end * marked.complete)
    return events[events.scores >= searcher.threshold].outside(marked.positives).times
