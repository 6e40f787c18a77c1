"""One row of a person's table."""

import math
from dataclasses import dataclass

from fiveshot.tables.verdicts import Verdict


@dataclass(frozen=True, slots=True)
class Mark:
    start: float
    end: float
    """Both are NaN in a row that has no times, such as one that lists a recording with no calls."""
    label: str = ""
    band_hz: tuple[float, float] | None = None
    is_in_samples: bool = False
    """The start and end count samples, not seconds."""
    band_may_be_khz: bool = False
    """The table gives no unit, and its numbers would do for either."""
    verdict: Verdict | None = Verdict.YES
    """None in a row that awaits one."""
    is_judged: bool = False
    """Whether the verdict is written in the row, and not just implied by its being there."""
    recording: str = ""
    """As the table names it, with any folders."""
    channel: int | None = None
    """Counted from 1."""
    confidence: float = math.nan
    place: str = ""
    """The table and line, for messages."""

    @property
    def has_times(self) -> bool:
        return not math.isnan(self.start)
