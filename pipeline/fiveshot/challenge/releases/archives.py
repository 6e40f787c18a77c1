"""The archives of each year's release."""

from dataclasses import dataclass
from pathlib import Path

ZENODO = "https://zenodo.org"


@dataclass(frozen=True)
class Archive:
    record: int
    name: str
    md5: str | None = None
    """Where none is known, the archive's own CRCs are the only check."""

    def url(self, host: str) -> str:
        return f"{host.rstrip('/')}/record/{self.record}/files/{self.name}?download=1"

    def find_in(self, folder: Path) -> Path | None:
        """In any letter case, and also under the name that wget gives it."""
        names = (self.name.casefold(), f"{self.name}?download=1".casefold())
        return next((p for p in sorted(folder.glob("*")) if p.name.casefold() in names), None)


@dataclass(frozen=True)
class Part:
    """What is published at one time."""

    splits: tuple[str, ...]
    """The last one is moved into place last, so its presence says that the work is done."""
    audio: tuple[Archive, ...]
    tables: Archive | None = None
    """The annotations on their own. Not needed where the audio's archives hold them too."""


@dataclass(frozen=True)
class Release:
    development: Part
    evaluation: Part


_DEVELOPMENT_2022 = Part(
    ("training", "validation"),
    (Archive(6482837, "Development_Set.zip", "cf4d3540c6c78ac2b3df2026c4f1f7ea"),),
)
_DEVELOPMENT_2024 = Part(
    ("training", "validation"),
    (Archive(10829604, "Development_set.zip"),),
    Archive(10829604, "Development_set_annotations.zip", "893e656b957ebec36954cfc8ec2b2149"),
)
_EVALUATION_2022 = Part(
    ("evaluation",),
    (Archive(6517414, "Evaluation_set_5shots.zip", "5212c0e133874bba1ee25c81ced0de99"),),
)
_EVALUATION_2023 = Part(
    ("evaluation",),
    tuple(Archive(7879692, f"eval_{number}.zip") for number in (1, 2, 3)),
    Archive(7879692, "Annotations_only.zip"),
)
RELEASES = {
    "dcase2022": Release(_DEVELOPMENT_2022, _EVALUATION_2022),
    "dcase2023": Release(_DEVELOPMENT_2022, _EVALUATION_2023),
    "dcase2024": Release(_DEVELOPMENT_2024, _EVALUATION_2023),
}
