"""Fully annotated recordings, as training takes them."""

from dataclasses import dataclass
from pathlib import Path

from fiveshot.core.arrays import Intervals


@dataclass(frozen=True)
class ClassEvents:
    positives: Intervals
    unknown: Intervals


@dataclass(frozen=True)
class LabelledRecording:
    """Its audio is whole, and every event starts inside it."""

    subset: str
    stem: str
    audio: Path
    classes: dict[str, ClassEvents]

    @property
    def key(self) -> str:
        return f"{self.subset}/{self.stem}"
