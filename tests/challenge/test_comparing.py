from pathlib import Path

import numpy as np
import pytest

from fiveshot.challenge.scoring.bootstrap import bootstrap
from fiveshot.challenge.scoring.measure import Counts, Report
from fiveshot.challenge.scoring.thresholds import precision_recall_curve, tune
from fiveshot.core.recording import Recording


def report(**subsets):
    files = {
        Recording(subset, str(i), Path(), Path()): Counts(*counts)
        for subset, rows in subsets.items()
        for i, counts in enumerate(rows)
    }
    return Report(files)


def test_intervals_span_what_resampled_recordings_can_give():
    (estimates,) = bootstrap([report(A=[(8, 2, 2), (2, 8, 8)], B=[(5, 5, 5)] * 3)])
    # Each extreme, the same file twice, has a chance of one in four.
    assert (estimates["A"].value, *estimates["A"].interval) == pytest.approx((50, 20, 80))
    assert estimates["B"].interval == pytest.approx((50, 50))
    assert estimates["Mean F"].interval == pytest.approx((35, 65))
    assert estimates["F"].interval == pytest.approx((2 / (1 / 20 + 1 / 50), 2 / (1 / 80 + 1 / 50)))


def test_a_paired_difference_is_clear_where_the_intervals_overlap():
    hits = range(2, 18, 2)
    reports = [
        report(A=[(tp + gain, 20 - tp - gain, 20 - tp - gain) for tp in hits]) for gain in (0, 1)
    ]
    first, second = (estimates["F"] for estimates in bootstrap(reports))
    assert second.interval[0] < first.interval[1]
    assert (second - first).interval == pytest.approx((5, 5))
    np.testing.assert_array_equal(bootstrap(reports)[0]["F"].resampled, first.resampled)


def test_a_threshold_that_suits_one_subset_has_no_held_out_gain():
    half, more, less = [(5, 5, 5)], [(9, 1, 1)], [(4, 6, 6)]
    sweep = {0.3: report(A=more, B=less), 0.5: report(A=half, B=half), 0.7: report(A=less, B=more)}
    tuning = tune(sweep, current=0.5)
    assert tuning.tuned_gain == pytest.approx(2 / (1 / 90 + 1 / 40) - 50, abs=1e-3)
    assert tuning.cross_validated_gain == -10


def test_a_subset_without_predictions_does_not_lower_the_curves_precision():
    nothing = [(0, 0, 10)]
    sweep = {0.8: report(A=[(4, 1, 6)], B=nothing), 0.9: report(A=nothing, B=nothing)}
    (point,) = precision_recall_curve(sweep).itertuples()
    assert (point.threshold, point.precision, point.recall) == pytest.approx((0.8, 80, 20), 1e-4)
