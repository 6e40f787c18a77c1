"""Progress on the standard error stream: a bar on a terminal, an occasional line in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from rich.console import Console
from rich.markup import escape
from rich.progress import Progress

LOG_INTERVAL_SECONDS = 15

Advance: TypeAlias = Callable[[float], None]


def ignore(amount: float) -> None:
    """For work whose progress nobody watches."""


@contextmanager
def progress(task: str, total: float) -> Iterator[Advance]:
    """Yield a function to call with each amount of work done."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        identifier, logged = bar.add_task(escape(task), total=total), time.monotonic()

        def advance(amount: float) -> None:
            nonlocal logged
            bar.advance(identifier, amount)
            if not console.is_terminal and time.monotonic() - logged > LOG_INTERVAL_SECONDS:
                console.out(f"{task}: {bar.tasks[0].percentage:.0f}%")
                logged = time.monotonic()

        yield advance
