"""Bootstrap intervals over recordings: how far a score might move on other such files."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

from fiveshot.challenge.scoring.measure import SMALLEST_SCORE, Report
from fiveshot.core.arrays import Floats

RESAMPLES = 2000
OVERALL = "F"
MEAN = "Mean F"


@dataclass(frozen=True)
class Estimate:
    """A figure in percent, and the same figure on each resampled set of recordings."""

    value: float
    resampled: Floats

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.resampled - other.resampled)

    @property
    def interval(self) -> tuple[float, float]:
        low, high = np.percentile(self.resampled, [2.5, 97.5])
        return low, high

    def __str__(self) -> str:
        return "{:.1f} [{:.1f}, {:.1f}]".format(self.value, *self.interval)


def bootstrap(reports: Sequence[Report], seed: int = 0) -> list[dict[str, Estimate]]:
    """Each report's overall F, its arithmetic mean over subsets, and each subset's F.

    Recordings are redrawn within their subset, alike for all reports, so differences are paired.
    """
    rng, subsets = np.random.default_rng(seed), list(reports[0].subsets)
    by_subset = []
    for subset in subsets:
        recordings = [recording for recording in reports[0].files if recording.subset == subset]
        size = len(recordings)
        # The first row is the set as it is.
        repeats = np.r_[[np.ones(size)], rng.multinomial(size, np.full(size, 1 / size), RESAMPLES)]
        counts = np.array([[astuple(report.files[r]) for r in recordings] for report in reports])
        tp, fp, fn = np.moveaxis(repeats @ counts, -1, 0)
        by_subset.append(100 * np.maximum(tp / np.maximum(tp + (fp + fn) / 2, 1), SMALLEST_SCORE))
    overall = 1 / np.mean(1 / np.array(by_subset), axis=0)
    figures = {OVERALL: overall, MEAN: np.mean(by_subset, axis=0)}
    figures |= zip(subsets, by_subset, strict=True)
    return [
        {name: Estimate(float(scores[i, 0]), scores[i, 1:]) for name, scores in figures.items()}
        for i in range(len(reports))
    ]
