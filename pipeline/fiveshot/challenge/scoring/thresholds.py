"""A threshold sweep: its curve, and what tuning is worth on recordings that it did not see."""

from dataclasses import dataclass
from statistics import fmean

import pandas as pd

from fiveshot.challenge.scoring.measure import Report
from fiveshot.core.recording import Recording


@dataclass(frozen=True)
class Tuning:
    best_threshold: float
    tuned_gain: float
    """In points of F, on the very recordings that chose the threshold."""
    cross_validated_gain: float
    """With each subset scored at the threshold that the others chose."""


def precision_recall_curve(sweep: dict[float, Report]) -> pd.DataFrame:
    """In percent. The means are arithmetic, since one deaf subset would flatten harmonic ones."""
    points = []
    for threshold, report in sweep.items():
        subsets = report.subsets.values()
        # A subset without predictions has no precision, though the official score calls it zero.
        if precisions := [counts.precision for counts in subsets if counts.tp + counts.fp]:
            recall = fmean(counts.recall for counts in subsets)
            points.append((threshold, 100 * fmean(precisions), 100 * recall, report.f_percent))
    return pd.DataFrame(points, columns=["threshold", "precision", "recall", "f"])


def tune(sweep: dict[float, Report], current: float) -> Tuning:
    """`sweep` has a report for each threshold, `current` among them.

    With a single subset, each recording is left out in turn instead.
    """

    def best(recordings: list[Recording]) -> float:
        def merit(threshold: float) -> tuple[float, float]:
            files = {recording: sweep[threshold].files[recording] for recording in recordings}
            return Report(files).f_percent, -abs(threshold - current)

        return max(sweep, key=merit) if recordings else current

    def fold(recording: Recording) -> str:
        return recording.subset if len(sweep[current].subsets) > 1 else recording.key

    everything, baseline = list(sweep[current].files), sweep[current].f_percent
    chosen = {
        name: best([recording for recording in everything if fold(recording) != name])
        for name in set(map(fold, everything))
    }
    held_out = Report({r: sweep[chosen[fold(r)]].files[r] for r in everything})
    tuned = best(everything)
    gains = (round(report.f_percent - baseline, 3) for report in (sweep[tuned], held_out))
    return Tuning(tuned, *gains)
