"""Where a run's news and its warnings go. The commands print both."""

import logging
import warnings
from collections.abc import Callable
from dataclasses import dataclass


def _warn(line: str) -> None:
    warnings.warn(line, stacklevel=4)


@dataclass(frozen=True)
class Voice:
    say: Callable[[str], None] = logging.getLogger("fiveshot").info
    warn: Callable[[str], None] = _warn
