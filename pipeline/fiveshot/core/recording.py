"""The recordings of a set that is divided into subsets."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class SetMember:
    subset: str
    stem: str
    audio: Path

    @property
    def key(self) -> str:
        """Unique within a set, which the stem alone is not."""
        return f"{self.subset}/{self.stem}"


@dataclass(frozen=True)
class Recording(SetMember):
    table: Path
