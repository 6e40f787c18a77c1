"""All that the challenge tells a detector about a recording."""

from dataclasses import dataclass
from pathlib import Path

from fiveshot.core.arrays import Intervals
from fiveshot.core.errors import InputError
from fiveshot.core.limits import END_TOLERANCE_SECONDS, LONGEST_SHOT_SECONDS, SHORTEST_SHOT_SECONDS


@dataclass(frozen=True)
class Shots:
    table: Path
    marks: Intervals
    """The first POS events, in onset order."""
    unknown: Intervals
    """The UNK events among them."""

    @property
    def end(self) -> float:
        return float(self.marks[:, 1].max())

    def check_within(self, audio_name: str, seconds: float) -> None:
        for start, end in self.marks:
            shot = f"{self.table}: the shot from {start:g} to {end:g} s"
            if not SHORTEST_SHOT_SECONDS <= round(end - start, 9) <= LONGEST_SHOT_SECONDS:
                raise InputError(
                    f"{shot} must last {SHORTEST_SHOT_SECONDS * 1000:g} ms"
                    f" to {LONGEST_SHOT_SECONDS} s"
                )
            if start >= seconds or end > seconds + END_TOLERANCE_SECONDS:
                raise InputError(
                    f"{shot} is past the end of {audio_name}, which lasts {seconds:g} s"
                )
