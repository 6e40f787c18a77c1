"""Where an archive's events go: one table for all recordings, or a folder with one for each."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from fiveshot.core.errors import InputError
from fiveshot.survey.job import Outcome
from fiveshot.tables.exports import write_events
from fiveshot.tables.formats import Format


@dataclass(frozen=True)
class Destination:
    path: Path
    kind: Format
    is_folder: bool

    @classmethod
    def choose(cls, path: Path, kind: Format | None) -> "Destination":
        if path.is_dir() or not path.suffix:
            return cls(path, kind or Format.CSV, is_folder=True)
        if kind is Format.AUDACITY:
            raise InputError(
                f"{path}: Audacity labels cannot cover several recordings; name a folder"
            )
        return cls(path, kind or Format.of(path), is_folder=False)

    @property
    def ledger(self) -> Path:
        if self.is_folder:
            return self.path / ".fiveshot-progress"
        return self.path.with_name(f".{self.path.name}.progress")

    def files(self, recordings: Iterable[Path]) -> dict[Path, Path]:
        """The table that each recording's events are written to."""
        if not self.is_folder:
            return dict.fromkeys(recordings, self.path)
        stems = {recording: recording.with_suffix("") for recording in recordings}
        uses = Counter(stems.values())
        # Never the bare stem: beside the audio, that is the name of people's own tables.
        return {
            recording: self.path
            / f"{stem if uses[stem] == 1 else recording}.fiveshot{self.kind.suffix}"
            for recording, stem in stems.items()
        }

    def write(self, root: Path, outcomes: dict[Path, Outcome], files: dict[Path, Path]) -> None:
        if self.is_folder:
            for recording, outcome in outcomes.items():
                write_events(files[recording], outcome.events, self.kind)
        elif outcomes:
            # Raven lays the files that a table names end to end, and counts time across them.
            listed = [outcome.seconds * (len(outcome.events) > 0) for outcome in outcomes.values()]
            tables = [
                outcome.events.assign(FileStart=start, Path=str(root / recording))
                for (recording, outcome), start in zip(
                    outcomes.items(), np.cumsum([0, *listed[:-1]]), strict=True
                )
            ]
            filled = [table for table in tables if len(table)]
            write_events(self.path, pd.concat(filled or tables[:1]), self.kind)
