"""Per-file work on the local cores.

Workers are threads: decoding, transforms and networks all release the interpreter lock, and
threads start at once and share one model.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

from threadpoolctl import threadpool_limits

from fiveshot.progress import progress

Item = TypeVar("Item")
Result = TypeVar("Result")

# Beyond this, threads mostly wait for the interpreter lock.
MOST_DEFAULT_JOBS = 8


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_DEFAULT_JOBS)


def map_files(
    work: Callable[[Item], Result], items: Sequence[Item], task: str, jobs: int | None = None
) -> list[Result]:
    """`work` for each item, in order. The first error stops whatever has not begun."""
    # Each worker keeps to one thread, so that the number of workers never changes a result.
    pool = ThreadPoolExecutor(jobs or default_jobs(), initializer=threadpool_limits, initargs=(1,))
    with threadpool_limits(1), progress(task, len(items)) as advance:
        try:
            futures = [pool.submit(work, item) for item in items]
            for future in as_completed(futures):
                future.result()
                advance(1)
        finally:
            pool.shutdown(cancel_futures=True)
    return [future.result() for future in futures]
