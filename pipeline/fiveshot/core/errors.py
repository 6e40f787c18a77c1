"""The one exception that users are meant to see, and how they see it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A file or setting cannot be used. Each line of the message names one and says why."""


@contextmanager
def reported() -> Iterator[None]:
    """End a command on bad input or a failed write with a plain message, not a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit("\n".join(f"error: {line}" for line in str(error).splitlines()))
