"""The kinds of table that detections can be written as."""

from enum import StrEnum
from pathlib import Path

from fiveshot.core.errors import InputError


class Format(StrEnum):
    CSV = "csv"
    RAVEN = "raven"
    AUDACITY = "audacity"

    @classmethod
    def of(cls, path: Path) -> "Format":
        try:
            return {".csv": cls.CSV, ".txt": cls.RAVEN}[path.suffix.lower()]
        except KeyError:
            raise InputError(f"{path}: name it .csv or .txt (Raven), or give --format") from None

    @property
    def suffix(self) -> str:
        return {"csv": ".csv", "raven": ".selections.txt", "audacity": ".labels.txt"}[self]
