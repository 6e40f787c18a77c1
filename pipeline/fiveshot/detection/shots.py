"""All that a detector is told about a recording."""

import math
from dataclasses import dataclass, field

import numpy as np

from fiveshot.core.arrays import Intervals
from fiveshot.core.errors import InputError
from fiveshot.core.intervals import as_intervals, gaps, lengths

CHALLENGE_SHOTS = 5
MOST_SHOTS = 50
SHORTEST_SHOT_SECONDS = 0.0002
LONGEST_SHOT_SECONDS = 600
# Tables round their times, so an event at the very end may seem to pass it.
END_TOLERANCE_SECONDS = 0.05


@dataclass(frozen=True)
class Shots:
    """Marked examples in onset order, and what is known of the audio between them."""

    marks: Intervals
    unknown: Intervals = field(default_factory=lambda: as_intervals([]))
    """Stretches that are neither examples nor counter-examples."""
    complete: bool = True
    """Whether every occurrence up to the last shot is marked, as in the challenge."""
    band_hz: tuple[float, float] | None = None
    origin: str = "the shots"

    def __post_init__(self) -> None:
        if not 1 <= len(self.marks) <= MOST_SHOTS:
            raise InputError(f"{self.origin}: {len(self.marks)} shots; give 1 to {MOST_SHOTS}")
        for start, end in self.marks:
            if not (start >= 0 and SHORTEST_SHOT_SECONDS <= end - start <= LONGEST_SHOT_SECONDS):
                raise InputError(
                    f"{self.origin}: the shot from {start:g} to {end:g} s must start at 0 or later"
                    f" and last {SHORTEST_SHOT_SECONDS * 1000:g} ms to {LONGEST_SHOT_SECONDS} s"
                )

    @property
    def end(self) -> float:
        return float(self.marks[:, 1].max())

    @property
    def median_seconds(self) -> float:
        return float(np.median(lengths(self.marks)))

    @property
    def gaps(self) -> Intervals:
        """The unmarked stretches before the last shot ends."""
        return gaps(np.r_[self.marks, self.unknown], self.end)

    def check_within(self, audio_name: str, seconds: float, rate: float = math.inf) -> None:
        if self.band_hz and not 0 <= self.band_hz[0] < min(self.band_hz[1], rate / 2):
            raise InputError(
                f"{self.origin}: the band from {self.band_hz[0]:g} to {self.band_hz[1]:g} Hz is not"
                f" in {audio_name}, which reaches {rate / 2:g} Hz"
            )
        for start, end in self.marks:
            if start >= seconds or end > seconds + END_TOLERANCE_SECONDS:
                raise InputError(
                    f"{self.origin}: the shot from {start:g} to {end:g} s is past the end of"
                    f" {audio_name}, which lasts {seconds:g} s"
                )
