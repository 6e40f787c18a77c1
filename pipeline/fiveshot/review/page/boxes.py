"""A box around a call, as the page draws it: in real seconds and Hz."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from fiveshot.review.page.recordings import Hertz, Stretch
from fiveshot.review.page.routing import Question

VerdictWord = Literal["", "yes", "no", "unsure"]


class Box(Stretch):
    start: Annotated[float, Field(ge=0)]
    low_hz: Hertz | None = None
    high_hz: Hertz | None = None
    label: Annotated[str, StringConstraints(max_length=1000)] = ""
    verdict: VerdictWord = ""
    purpose: Literal["", "teaching", "sample"] = ""

    @property
    def band_hz(self) -> tuple[float, float] | None:
        return None if self.low_hz is None or self.high_hz is None else (self.low_hz, self.high_hz)


class Edit(Question):
    """Nothing before is a new box, and nothing after deletes one. Swapping the two undoes it.

    A box is named by what it is, not by its place in a list, so tabs cannot confuse each other.
    """

    before: Box | None = None
    after: Box | None = None
