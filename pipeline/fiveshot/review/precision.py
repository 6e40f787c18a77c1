"""The precision of a result, from a random sample of its events.

Each candidate has a random turn that never changes. The sample of any set of events is those whose
turns come first, so it stays a random sample when verdicts, thresholds or new recordings change
the set. An event that has joined the sample and has no answer counts both ways in the interval,
and as half right in the estimate.
"""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np
import pandas as pd

from fiveshot.core.arrays import Flags, Integers
from fiveshot.tables.verdicts import Verdict

TAIL = 0.025
ENOUGH_CHECKED, ENOUGH_WIDTH = 30, 0.2
# About how wide the interval of a sample is, times the root of its size.
USUAL_WIDTH = 1.6


class Precision(NamedTuple):
    estimate: float
    low: float
    high: float
    """A 95% interval."""
    checked: int
    """How many events of the sample have a yes or a no."""

    @property
    def is_enough(self) -> bool:
        width = self.high - self.low
        return width == 0 or (width <= ENOUGH_WIDTH and self.checked >= ENOUGH_CHECKED)

    def __str__(self) -> str:
        return (
            f"precision {self.estimate:.0%} (95% interval {self.low:.0%} to {self.high:.0%},"
            f" from {self.checked} random detections)"
        )


def turns(candidates: pd.DataFrame) -> Integers:
    """The candidates' numbers in a random order, in which any two always come the same way."""
    traits = candidates[["Audiofilename", "Starttime", "Channel", "Label"]]
    return np.argsort(pd.util.hash_pandas_object(traits, index=False).to_numpy())


def estimate(drawn: pd.Series, confirmed: int, unconfirmed: int) -> Precision | None:
    """`drawn` has the verdict of each event that could be sampled, in the order of their turns.

    The result holds `confirmed` events with a yes, and `unconfirmed` ones with no yes or no.
    """
    is_yes, is_no = ((drawn == verdict).to_numpy() for verdict in (Verdict.YES, Verdict.NO))
    size = _sample_size((drawn != "").to_numpy())
    right, wrong = int(is_yes[:size].sum()), int(is_no[:size].sum())
    if not (right + wrong and confirmed + unconfirmed):
        return None
    fewest_right = _fewest(len(drawn), size, right) - int(is_yes.sum())
    fewest_wrong = _fewest(len(drawn), size, wrong) - int(is_no.sum())
    low, high = np.clip([fewest_right, unconfirmed - fewest_wrong], 0, unconfirmed)
    likely = np.clip(unconfirmed * (size + right - wrong) / (2 * size), low, high)
    shares = (float(confirmed + count) / (confirmed + unconfirmed) for count in (likely, low, high))
    return Precision._make([*shares, right + wrong])


def _sample_size(is_asked: Flags) -> int:
    """What promises the narrowest interval. It follows from what was asked, never the answers."""
    if not len(sizes := np.flatnonzero(is_asked) + 1):
        return 0
    unasked = sizes - np.arange(1, len(sizes) + 1)
    widths = unasked / sizes + USUAL_WIDTH * np.sqrt(1 / sizes - 1 / len(is_asked))
    return int(sizes[widths.argmin()])


def _fewest(population: int, size: int, seen: int) -> int:
    """The exact lower limit on how many of a kind there are, if a sample holds `seen`."""
    # Imported here, since it would slow the start of every search.
    from scipy.stats import hypergeom

    def is_plausible(count: int) -> bool:
        return bool(hypergeom.sf(seen - 1, population, count, size) > TAIL)

    return bisect_left(range(population + 1), True, lo=seen, key=is_plausible)
