"""Per-file work on the local cores, or on a Dask cluster.

Local workers are threads: decoding, transforms and networks all release the interpreter lock, and
threads start at once and share one model.
"""

import os
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from typing import TypeVar

from threadpoolctl import threadpool_limits

from fiveshot.core import stopping
from fiveshot.core.errors import InputError
from fiveshot.core.progress import progress

Item = TypeVar("Item")
Result = TypeVar("Result")

# Beyond this, threads mostly wait for the interpreter lock.
MOST_DEFAULT_JOBS = 8
CONNECT_SECONDS = 10


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_DEFAULT_JOBS)


def each_finished(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    task: str,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[tuple[int, Result], None, None]:
    """Each item's position and result, as it finishes. An error or Ctrl-C stops the others."""
    workers = _cluster(scheduler) if scheduler else _threads(jobs or default_jobs())
    with workers as executor, progress(task, len(items)) as advance:
        futures = {executor.submit(work, item): position for position, item in enumerate(items)}
        try:
            for future in as_completed(futures):
                yield futures.pop(future), future.result()
                advance(1)
        finally:
            for future in futures:
                future.cancel()


def map_files(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    task: str,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> list[Result]:
    results = dict(each_finished(work, items, task, jobs, scheduler))
    return [results[position] for position in range(len(items))]


@contextmanager
def _threads(count: int) -> Iterator[Executor]:
    # Each worker keeps to one thread, so that the number of workers never changes a result.
    stop = threading.Event()
    pool = ThreadPoolExecutor(count, initializer=stopping.obey, initargs=(stop,))
    with threadpool_limits(1), pool:
        try:
            yield pool
        finally:
            stop.set()


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "a scheduler needs Dask: install fiveshot with its [cluster] extra"
        ) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"{address}: no Dask scheduler answers there") from None
    with client:
        yield client.get_executor(pure=False)
