"""What a summary is told, beside the events. It is plain data, from a search or from a review."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import TypeAlias

Precision: TypeAlias = tuple[float, float, float, int]
"""The estimate and its 95% interval, from 0 to 1, and the size of the random sample behind them."""


@dataclass(frozen=True)
class Recording:
    name: str
    """Its path from the searched folder, as in the events' Audiofilename."""
    start: datetime | None
    seconds: float | None
    is_searched: bool
    note: str = ""
    """Why it was not searched, or what is wrong with it."""
    unsearched_labels: tuple[str, ...] = ()
    """Those that it could not hold, such as a call too high for its sample rate."""
    lost_seconds: float = 0
    """Those that are damaged, wherever they lie."""

    @property
    def sound_share(self) -> float:
        return 1 - self.lost_seconds / self.seconds if self.seconds else 1

    def is_searched_for(self, label: str) -> bool:
        return self.is_searched and label not in self.unsearched_labels


@dataclass(frozen=True)
class Search:
    model: str
    threshold: float
    examples: dict[str, int]
    """How many each label was learnt from. Without labels, the one key is empty."""
    folder_name: str = ""
    """The site of recordings that lie in the searched folder itself."""
    verdicts: int = 0
    checked: dict[str, Precision] = field(default_factory=dict)
    """By label."""
