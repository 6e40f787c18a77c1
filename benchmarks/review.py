"""Measures the wait after a verdict, and the memory, for a search of made-up candidates.

python benchmarks/review.py [CANDIDATES]
"""

import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from fiveshot import Review
from fiveshot.core.printing import print_table
from made_up_search import write_search

BATCH, REPEATS, VERDICTS = 6, 3, (30, 100, 1000)


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def answer(review: Review, asked: pd.DataFrame, calls: pd.MultiIndex) -> None:
    is_call = pd.MultiIndex.from_frame(asked[calls.names]).isin(calls)
    review.tell(asked.assign(Verdict=np.where(is_call, "yes", "no")))


def turn(review: Review, asked: pd.DataFrame, calls: pd.MultiIndex) -> None:
    """All that the page needs after one verdict."""
    answer(review, asked, calls)
    review.ask(BATCH), review.candidates(), review.precision(), review.advice()


def true_calls(result: Path, count: int) -> pd.MultiIndex:
    truth = write_search(result, count)
    return pd.MultiIndex.from_frame(truth.loc[truth["IsCall"], ["Audiofilename", "Starttime"]])


def main(count: int) -> None:
    with TemporaryDirectory() as folder:
        result = Path(folder, "season.csv")
        # In another process, so that the peak below is the review's alone.
        with ProcessPoolExecutor(1) as other:
            calls = other.submit(true_calls, result, count).result()
        start, review = time.process_time(), Review(result)
        review.ask(BATCH)
        rows, told = [("open, to the first batch", time.process_time() - start)], 0
        answer(review, review.sample(30), calls)
        for verdicts in VERDICTS:
            answer(review, review.ask(verdicts - told), calls)
            turns = [
                cpu_seconds(partial(turn, review, review.ask(1), calls)) for _ in range(REPEATS)
            ]
            rows.append((f"next batch, after {verdicts} verdicts", median(turns)))
            told = verdicts + REPEATS
        rows.append(("write the result", cpu_seconds(review.save)))
    print_table(f"{count} candidates", ["Step", "CPU ms"], [(s, round(1000 * t)) for s, t in rows])
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
