"""The challenge's event F-measure: per file, pooled per subset, then a harmonic mean of subsets."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean, harmonic_mean
from typing import Any

import numpy as np

from fiveshot.challenge.data.annotations import read_target
from fiveshot.challenge.data.layout import CHALLENGE_SHOTS, find_recordings
from fiveshot.challenge.scoring.predictions import read_predictions
from fiveshot.core.arrays import Flags, Intervals
from fiveshot.core.errors import InputError
from fiveshot.core.labelled import ClassEvents
from fiveshot.core.recording import Recording
from fiveshot.detection.matching import matched

# The official scorer's stand-in for zero, which keeps the harmonic mean defined.
SMALLEST_SCORE = 0.00001


@dataclass(frozen=True)
class Counts:
    tp: int = 0
    fp: int = 0
    fn: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.tp + other.tp, self.fp + other.fp, self.fn + other.fn)

    @property
    def precision(self) -> float:
        return max(SMALLEST_SCORE, self.tp / (self.tp + self.fp)) if self.tp else SMALLEST_SCORE

    @property
    def recall(self) -> float:
        return self.tp / (self.tp + self.fn) if self.tp else SMALLEST_SCORE

    @property
    def f_measure(self) -> float:
        return self.tp / (self.tp + (self.fp + self.fn) / 2) if self.tp else SMALLEST_SCORE

    def as_dict(self) -> dict[str, float]:
        scores = {"precision": self.precision, "recall": self.recall, "f-measure": self.f_measure}
        return {**scores, "TP": self.tp, "FP": self.fp, "FN": self.fn}


def judge(predictions: Intervals, reference: ClassEvents) -> tuple[Flags, Flags, Flags]:
    """Which predictions are hits, which are false, and which POS events are found.

    A prediction that misses every POS event is excused if it matches an UNK one.
    """
    hit, found = matched(predictions, reference.positives)
    is_false = ~hit
    is_false[~hit] = ~matched(predictions[~hit], reference.unknown)[0]
    return hit, is_false, found


def count_events(predictions: Intervals, reference: ClassEvents) -> Counts:
    hit, is_false, found = judge(predictions, reference)
    return Counts(int(hit.sum()), int(is_false.sum()), int((~found).sum()))


def count_recording(
    predictions: Intervals, reference: ClassEvents, shots: int = CHALLENGE_SHOTS
) -> Counts:
    if len(predictions) == 0:
        # The leaderboard charges such a file with its shots as well.
        return Counts(fn=len(reference.positives))
    return count_events(predictions, after_shots(reference, shots))


def after_shots(reference: ClassEvents, shots: int) -> ClassEvents:
    """The events that end after the last shot does."""
    cutoff = reference.positives[shots - 1, 1]
    positives, unknown = reference.positives, reference.unknown
    return ClassEvents(positives[positives[:, 1] > cutoff], unknown[unknown[:, 1] > cutoff])


@dataclass(frozen=True)
class Report:
    files: dict[Recording, Counts]
    without_predictions: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    has_queries: bool = True
    """False for a reference that holds the shots and nothing to find."""

    @property
    def subsets(self) -> dict[str, Counts]:
        pooled: dict[str, Counts] = defaultdict(Counts)
        for recording, counts in self.files.items():
            pooled[recording.subset] += counts
        return dict(pooled)

    @property
    def f_percent(self) -> float:
        return _percent(harmonic_mean([counts.f_measure for counts in self.subsets.values()]))

    @property
    def overall(self) -> dict[str, float]:
        subsets = self.subsets.values()
        return {
            "precision": harmonic_mean([counts.precision for counts in subsets]),
            "recall": harmonic_mean([counts.recall for counts in subsets]),
            "fmeasure (percentage)": self.f_percent,
            "mean fmeasure (percentage)": _percent(fmean(counts.f_measure for counts in subsets)),
        }

    def as_dict(self) -> dict[str, Any]:
        """The official report's scores, with counts. A name used twice is given with its subset."""
        stems = [recording.stem for recording in self.files]
        total = sum(self.files.values(), Counts())
        return {
            "overall_scores": {**self.overall, "TP": total.tp, "FP": total.fp, "FN": total.fn},
            "scores_per_subset": {name: c.as_dict() for name, c in self.subsets.items()},
            "scores_per_audiofile": {
                f"{r.stem if stems.count(r.stem) == 1 else r.key}.wav": counts.as_dict()
                for r, counts in self.files.items()
            },
            "files_without_predictions": self.without_predictions,
        }


def score_like_official(predictions: Path, folder: Path, shots: int = CHALLENGE_SHOTS) -> Report:
    """The official result, even where it is meaningless."""
    recordings = find_recordings(folder)
    predicted = read_predictions(predictions, recordings)
    files, silent, has_queries = {}, [], False
    for recording in recordings:
        reference = read_target(recording.table)
        positives = len(reference.positives)
        has_queries |= positives > shots
        events = predicted.events.get(recording.key, np.empty((0, 2)))
        if len(events) == 0:
            silent.append(f"{recording.key}.wav")
        elif positives < shots:
            raise InputError(f"{recording.table}: {positives} POS rows, but {shots} are the shots")
        files[recording] = count_recording(events, reference, shots)
    return Report(files, silent, predicted.warnings, has_queries)


def score(predictions: Path, folder: Path, shots: int = CHALLENGE_SHOTS) -> Report:
    """Score a prediction table against a folder of <SUBSET>/<name>.csv references."""
    report = score_like_official(predictions, folder, shots)
    if not report.has_queries:
        raise InputError(
            f"{folder}: its tables hold only the {shots} shots, as the evaluation set's do, so"
            " every prediction would count as false; scoring needs fully annotated recordings"
        )
    return report


def _percent(fraction: float) -> float:
    return float(np.round(100 * fraction, 3))
