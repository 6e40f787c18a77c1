import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from fiveshot.core.recent import RecentBlocks

WHOLE = np.arange(206.0).reshape(103, 2)
spans = st.lists(st.integers(0, len(WHOLE)), min_size=2, max_size=2, unique=True).map(sorted)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(1, 40), st.integers(0, 6), st.lists(spans, min_size=1, max_size=12))
def test_any_reads_give_the_rows_of_the_whole(size, most, reads):
    recent = RecentBlocks(len(WHOLE), size, most)
    for first, last in reads:
        rows = recent.read(first, last, lambda start, stop: WHOLE[start:stop].copy())
        assert rows.tolist() == WHOLE[first:last].tolist()
        rows[:] = -1


def test_only_what_is_missing_is_read_and_the_longest_unused_is_forgotten():
    recent, asked = RecentBlocks(len(WHOLE), 10, 4), []

    def source(start, stop):
        asked.append((start, stop))
        return WHOLE[start:stop]

    for span in [(12, 15), (5, 35), (0, 10), (101, 103), (0, 10), (10, 11)]:
        recent.read(*span, source)
    assert asked == [(10, 20), (0, 10), (20, 40), (100, 103), (10, 20)]
