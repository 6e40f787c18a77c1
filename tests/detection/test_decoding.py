import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fiveshot.core.intervals import gaps, overlaps
from fiveshot.detection.decoding import DecodingSettings, decode
from fiveshot.detection.events import Events

SHOTS = np.array([2.0, 4, 4])
curves = st.lists(st.sampled_from([0.1, 0.6, 0.9]), max_size=30)


def cells(values, unit=1):
    times = 20.0 + np.arange(len(values))[:, None] + [0, 1]
    return Events.plain(times * unit, values)


def rows(events):
    return np.column_stack([events.times, events.scores])


def decoded(scores, **options):
    return rows(decode(scores, SHOTS, DecodingSettings(**options)))


def test_by_hand():
    scores = cells([0.9, 0.1, 0.6, 0.9, 0.1, 0.1, 0.1, 0.6])
    np.testing.assert_allclose(decoded(scores, shortest=1), [[22, 24, 0.75]])
    bridged = decoded(scores, merge_gap=0.25, shortest=1)
    np.testing.assert_allclose(bridged, [[20, 24, 0.8]])
    cut = decoded(cells([0.9] * 8), longest=1.5)
    np.testing.assert_allclose(cut, [[20, 24, 0.9], [24, 28, 0.9]])


@given(curves)
def test_events_are_the_runs_above_the_threshold(values):
    edges = np.flatnonzero(np.diff(np.r_[0, np.array(values) >= 0.5, 0])).reshape(-1, 2)
    assert decoded(cells(values))[:, :2].tolist() == (20 + edges).tolist()


@given(curves, st.sampled_from([2.0**-9, 16]), st.sampled_from([None, 1]))
def test_every_rule_scales_with_the_shots(values, unit, peak_spread):
    options = {"merge_gap": 0.3, "shortest": 0.9, "longest": 1.1, "peak_spread": peak_spread}
    scaled = decode(cells(values, unit), SHOTS * unit, DecodingSettings(**options))
    np.testing.assert_allclose(rows(scaled), decoded(cells(values), **options) * [unit, unit, 1])


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(1, 8)), max_size=6))
def test_gaps_are_exactly_what_nothing_covers(pairs):
    marks = np.cumsum(np.reshape(pairs, (-1, 2)), axis=1).astype(float)
    units = np.arange(25.0)[:, None] + [0, 1]
    covered = [any(a <= unit < b for a, b in marks) for unit in range(25)]
    assert overlaps(units, marks).tolist() == covered
    assert (~overlaps(units, gaps(marks, 25))).tolist() == covered


def peaks(scores, shot_seconds=(2, 2, 2), **options):
    settings = DecodingSettings(peak_spread=0.3, **options)
    return rows(decode(scores, np.array(shot_seconds, float), settings))


def test_each_peak_is_an_event_of_the_median_length_at_the_top_of_its_parabola():
    scores = cells([0.1, 0.6, 0.9, 0.6, 0.6, 0.8, 0.8, 0.1, 0.4, 0.1])
    np.testing.assert_allclose(peaks(scores), [[21.5, 23.5, 0.9], [25, 27, 0.8]])


def test_shots_of_uneven_lengths_are_decoded_as_runs():
    scores = cells([0.1, 0.6, 0.9, 0.6, 0.9, 0.1])
    np.testing.assert_allclose(peaks(scores, (1, 2, 4)), [[21, 25, 0.75]])


def test_a_call_of_many_cells_is_one_event_on_its_middle():
    scores = cells([0.1] * 10 + [0.99, 0.9, 0.8, 0.9, 0.8, 0.9, 0.8, 0.9, 0.99] + [0.1] * 10)
    np.testing.assert_allclose(peaks(scores, (10, 10))[:, :2], [[29.5, 39.5]])


@given(st.lists(st.sampled_from([0, 0, 0, 0.3, 0.7, 1]), max_size=60), st.floats(0.5, 9))
def test_cells_that_were_not_kept_count_as_zero(values, seconds):
    # Two cells far out keep the ends from cutting any event short.
    scores = cells([0.06] + [0] * 20 + values + [0] * 20 + [0.06])
    kept = peaks(scores[scores.scores > 0], [seconds], threshold=0.29)
    np.testing.assert_allclose(kept, peaks(scores, [seconds], threshold=0.29))


def test_peaks_stay_inside_the_audio_that_was_scored():
    np.testing.assert_allclose(peaks(cells([0.9]))[:, :2], [[20, 21]])
    assert len(peaks(cells([]))) == 0
