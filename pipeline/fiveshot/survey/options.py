"""What a person may ask of a search, and of its outputs."""

from collections.abc import Callable
from pathlib import Path
from typing import Self

from pydantic import Field, NonNegativeFloat, PositiveInt, model_validator

from fiveshot.audio import clock
from fiveshot.core.settings import Settings
from fiveshot.detection.events import LOWEST_SCORE
from fiveshot.tables.formats import Format


class SearchOptions(Settings):
    threshold: float | None = Field(default=None, ge=LOWEST_SCORE, le=1)
    """None is the model's own."""
    channel: PositiveInt | None = None
    each_channel: bool = False
    compete: bool = True
    """Whether one sound gets one label."""
    bout_gap: NonNegativeFloat | None = None
    """In seconds."""
    time_pattern: str | None = None
    time_zone: str | None = None

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if self.channel and self.each_channel:
            raise ValueError("choose one channel or each, not both")
        return self

    def check_clock(self) -> None:
        if self.time_pattern:
            clock.check_pattern(self.time_pattern)
        if self.time_zone:
            clock.time_zone(self.time_zone)


class Outputs(Settings):
    output: Path
    format: Format | None = None
    clips: Path | None = None
    clip_sample: PositiveInt | None = None
    """Clips for only this many events of each label, spread over their confidences."""
    plot: Path | None = None
    summary: Path | None = None

    def with_paths(self, change: Callable[[Path], Path]) -> Self:
        return self.model_copy(
            update={name: change(value) for name, value in self if isinstance(value, Path)}
        )
