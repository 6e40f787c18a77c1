"""Counts how often a review's 95% interval holds the true precision, over made-up searches.

python benchmarks/intervals.py [SEARCHES]
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from fiveshot import Review
from fiveshot.core.arrays import Flags
from fiveshot.core.printing import print_table
from made_up_search import write_search

KEY = ["Audiofilename", "Starttime"]
SIZES, BATCH = (500, 5000), 10


def stages(folder: Path, seed: int) -> Iterator[tuple[str, bool, float, float]]:
    """One review. At each stage: whether the interval covers, its width, and the error."""
    count = SIZES[seed % len(SIZES)]
    recordings = [folder / f"{seed}-{number}.wav" for number in range(5)]
    truth = write_search(result := folder / "season.csv", count, recordings, seed=seed)
    calls, review = pd.MultiIndex.from_frame(truth.loc[truth["IsCall"], KEY]), Review(result)

    def are_calls(rows: pd.DataFrame) -> Flags:
        return pd.MultiIndex.from_frame(rows[KEY]).isin(calls)

    def answer(rows: pd.DataFrame) -> None:
        review.tell(rows.assign(Verdict=np.where(are_calls(rows), "yes", "no")))

    def outcome(stage: str) -> tuple[str, bool, float, float]:
        true, found = are_calls(review.events()).mean(), review.precision()
        estimate, low, high, _ = found or (np.nan, 0, 1, 0)
        return stage, low - 1e-9 <= true <= high + 1e-9, high - low, estimate - true

    answer(review.sample(40))
    yield outcome("40 of the sample")
    for _ in range(3):
        answer(review.ask(BATCH))
    yield outcome("then 30 that teach")
    while not ((found := review.precision()) and found.is_enough):
        answer(review.sample(BATCH))
    yield outcome("then the sample, until told that it is enough")
    for stage, threshold in (("then a threshold of 0.8", 0.8), ("then one of 0.2", 0.2)):
        review.threshold = threshold
        yield outcome(stage)
    answer(review.sample(40))
    yield outcome("then 40 more of the sample")
    review.threshold = 0.5
    for _ in range(4):
        answer(review.ask(25))
    answer(review.sample(20))
    yield outcome("then 0.5, 100 more that teach, and 20 of the sample")


def main(searches: int) -> None:
    rows: list[tuple[str, bool, float, float]] = []
    for seed in range(searches):
        with TemporaryDirectory() as folder:
            rows += stages(Path(folder), seed)
    outcomes = pd.DataFrame(rows, columns=["Verdicts", "Covered", "Width", "Mean error"])
    means = 100 * outcomes.groupby("Verdicts", sort=False).mean()
    print_table(f"{searches} reviews, in %", list(outcomes.columns), means.itertuples())


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
