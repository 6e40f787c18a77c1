"""How shots are to be read."""

from dataclasses import dataclass

from fiveshot.core.errors import InputError
from fiveshot.tables.layout import Layout


@dataclass(frozen=True, kw_only=True)
class ShotOptions(Layout):
    label: str | None = None
    """Use only the marks with this label."""
    complete: bool = False
    """In each recording, every occurrence up to the last shot is marked."""
    channel: int | None = None
    """Counted from 1. It overrules the rows' own."""
    band_hz: tuple[float, float] | None = None
    """It overrules the rows' own."""
    needs_positives: bool = True
    """False when a saved target is extended, since negatives alone can do that."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.band_hz and not (len(self.band_hz) == 2 and 0 <= self.band_hz[0] < self.band_hz[1]):
            raise InputError(f"the band {self.band_hz} must be a low and a higher frequency, in Hz")
