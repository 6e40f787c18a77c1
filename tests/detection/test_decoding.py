import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fiveshot.core.intervals import gaps, overlaps
from fiveshot.detection.decoding import DecodingSettings, decode
from fiveshot.detection.shots import Shots
from fiveshot.methods.adaptive.detection.proposals import propose, survivors

SHOTS = Shots(np.array([[0.0, 2], [3, 7], [8, 12]]))
curves = st.lists(st.sampled_from([0.1, 0.6, 0.9]), max_size=30)


def cells(values):
    return np.array([[20 + i, 21 + i, value] for i, value in enumerate(values)]).reshape(-1, 3)


def test_by_hand():
    scores = cells([0.9, 0.1, 0.6, 0.9, 0.1, 0.1, 0.1, 0.6])
    np.testing.assert_allclose(
        decode(scores, SHOTS, DecodingSettings(shortest=1)), [[22, 24, 0.75]]
    )
    bridged = decode(scores, SHOTS, DecodingSettings(merge_gap=0.25, shortest=1))
    np.testing.assert_allclose(bridged, [[20, 24, 0.8]])
    cut = decode(cells([0.9] * 8), SHOTS, DecodingSettings(longest=1.5))
    np.testing.assert_allclose(cut, [[20, 24, 0.9], [24, 28, 0.9]])


@given(curves)
def test_events_are_the_runs_above_the_threshold(values):
    edges = np.flatnonzero(np.diff(np.r_[0, np.array(values) >= 0.5, 0])).reshape(-1, 2)
    assert decode(cells(values), SHOTS, DecodingSettings())[:, :2].tolist() == (20 + edges).tolist()


@given(curves, st.sampled_from([2.0**-9, 16]))
def test_every_rule_scales_with_the_shots(values, factor):
    settings, scale = (
        DecodingSettings(merge_gap=0.3, shortest=0.9, longest=1.1),
        [factor, factor, 1],
    )
    scaled = decode(cells(values) * scale, Shots(SHOTS.marks * factor), settings)
    np.testing.assert_allclose(scaled, decode(cells(values), SHOTS, settings) * scale)


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(1, 8)), max_size=6))
def test_gaps_are_exactly_what_nothing_covers(pairs):
    marks = np.cumsum(np.reshape(pairs, (-1, 2)), axis=1).astype(float)
    units = np.arange(25.0)[:, None] + [0, 1]
    covered = [any(a <= unit < b for a, b in marks) for unit in range(25)]
    assert overlaps(units, marks).tolist() == covered
    assert (~overlaps(units, gaps(marks, 25))).tolist() == covered


def test_touching_events_are_told_apart_by_their_reach():
    presence = np.r_[np.zeros(5), np.full(16, 0.9), np.zeros(5)]
    reach = np.ones((26, 2))
    reach[5:21, 0] = np.r_[np.arange(10), np.arange(6)] + 0.5
    reach[5:21, 1] = np.r_[np.arange(10)[::-1], np.arange(6)[::-1]] + 0.5
    _, events, ranks = propose(presence, reach)
    assert events[survivors(events, ranks)] == pytest.approx(
        np.array([[5, 15, 0.9], [15, 21, 0.9]])
    )
