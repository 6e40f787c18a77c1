import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fiveshot.detection.events import Events
from fiveshot.methods.adaptive.detection.consensus import with_consensus


def events(onsets, odds, features):
    times = np.asarray(onsets, float)[:, None] + [0, 12]
    return Events(times, np.asarray(odds, float), np.asarray(features, np.float16))


def judged(blocks, weight=0.5):
    return Events.join(block for block, _ in with_consensus(((b, 0) for b in blocks), weight))


def test_a_worked_example():
    # The first two are one sound. The third is another, and the fourth is out of reach.
    given = events([0, 480, 500, 1500], [-2, 0, 3, 3], [[1, 0], [1, 0], [0, 1], [1, 0]])
    from_second, from_first = 0.5 * 0.5**0.5, 0.5 * (1 / (1 + np.e**2)) ** 0.5
    votes = [-2 * 0.03 / (0.03 + from_second), -2 * from_first / (0.03 + from_first), 3, 3]
    assert judged([given]).scores == pytest.approx((given.scores + votes) / 2, abs=1e-6)
    assert judged([given], weight=0).scores.tolist() == [-2, 0, 3, 3]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(0, 600), st.sampled_from([3, 60, 2000]), st.lists(st.floats(0, 1), max_size=8))
def test_blocks_give_the_scores_of_the_whole(count, pace, cuts):
    rng = np.random.default_rng(count)
    onsets = rng.exponential(pace, count).cumsum()
    whole = events(onsets, rng.normal(0, 2, count), rng.normal(0, 0.2, (count, 3)))
    blocks = [
        whole[part] for part in np.split(np.arange(count), sorted(int(c * count) for c in cuts))
    ]
    np.testing.assert_array_equal(judged(blocks).times, whole.times)
    np.testing.assert_allclose(judged(blocks).scores, judged([whole]).scores, atol=1e-4)
