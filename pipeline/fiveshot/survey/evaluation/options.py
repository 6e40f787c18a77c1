"""How a result is held against its reference."""

from dataclasses import dataclass

from fiveshot.core.errors import InputError
from fiveshot.detection.matching import MIN_IOU
from fiveshot.tables.layout import Layout


@dataclass(frozen=True, kw_only=True)
class EvaluationOptions(Layout):
    """The layout is the reference's."""

    label: str | None = None
    threshold: float | None = None
    """By default, the result's rows are scored as they are."""
    min_iou: float = MIN_IOU
    complete: bool = False
    """All before a recording's last shot is excused, as it was not searched."""
    annotated_only: bool = False
    """Leave out the recordings that the reference does not mention, which else count as absent."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 < self.min_iou < 1:
            raise InputError(f"--iou: {self.min_iou:g} must be above 0 and below 1")
