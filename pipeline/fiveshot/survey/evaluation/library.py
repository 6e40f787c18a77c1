"""The recordings of an evaluation, whether or not their audio is at hand."""

import math
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from fiveshot.audio.file import AudioFile
from fiveshot.core.errors import InputError
from fiveshot.survey.gathering.omissions import Omissions
from fiveshot.survey.gathering.placing import homes, placed
from fiveshot.tables.mark import Mark
from fiveshot.tables.marks import Marks
from fiveshot.tables.raven import is_named_by_raven
from fiveshot.tables.recordings import Recordings, absolute, parts


class Library:
    """Without a list of what was searched, every recording that a table names is taken to be."""

    def __init__(self, root: Path, searched: list[Path] | None = None) -> None:
        self.root, self.is_listed = root, searched is not None
        self.paths = dict.fromkeys(searched or [])
        self.seconds: dict[Path, float] = {}
        """How much of each was searched, in real time, where the search says."""
        self.searched_from: dict[Path, float] = {}
        self.mentioned: set[Path] = set()
        """Those that the last tables placed were about, even if they have no rows."""
        self._tables: dict[Path, Path] = {}
        self._nameless: Path | None = None
        """A recording that is known only by its table's name, which may be any."""

    def place(self, tables: Sequence[Marks], omissions: Omissions) -> list[tuple[Path, Mark]]:
        recordings, known = Recordings(self.paths, [self.root]), list(self.paths)
        rows: list[tuple[Path, Mark]] = []
        self.mentioned = set()
        for table in tables:
            if any(mark.is_in_samples for mark in table.marks[:1]):
                raise InputError(f"{table.origin}: counts samples; give its times in seconds")
            is_free = len(tables) == 1 and not (table.path and is_named_by_raven(table.path))
            default = known[0] if is_free and len(known) == 1 else None
            found = homes(table, recordings, default, omissions)
            if len(tables) == 1 and known == [self._nameless] and len(table.recordings) == 1:
                found = dict.fromkeys(table.recordings, known[0])
            if not self.is_listed:
                found = self._new_names(table, is_free and bool(known)) | found
                self.paths |= dict.fromkeys(found.values())
            self.mentioned.update(found.values())
            self._tables |= dict.fromkeys(found.values(), table.path) if table.path else {}
            rows += placed(table, found, omissions, "which was not searched")
        return rows

    def _new_names(self, table: Marks, needs_names: bool) -> dict[str, Path]:
        found = {
            name: Path(name) if Path(name).is_absolute() else self.root.joinpath(*parts(name))
            for name in table.recordings - {""}
        }
        # An empty table that could name recordings is about none in particular.
        if table.path and not (table.has_file_column or found or needs_names):
            stem = re.split(r"(?<=.)\.(?=\D)", table.path.name)[0]
            found[""] = self._nameless = absolute(table.path).with_name(stem)
        return found

    def names(self) -> dict[Path, str]:
        """Each recording's path from the root or, where some lie outside it, from their own."""
        root = self.root
        if not all(path.is_relative_to(root) for path in self.paths):
            with suppress(ValueError):  # They are on several drives.
                root = Path(os.path.commonpath([path.parent for path in self.paths]))
        return {
            path: (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
            for path in self.paths
        }

    def searched_seconds(self, path: Path) -> float:
        """NaN if the audio is neither where it is named, nor beside its table."""
        if path in self.seconds:
            return self.seconds[path]
        for place in (path, self._tables.get(path, path).with_name(path.name)):
            with suppress(InputError), AudioFile(place, salvage=True) as audio:
                return max(0, audio.seconds - self.searched_from.get(path, 0) / audio.expansion)
        return math.nan


def as_frame(rows: Sequence[tuple[Path, Mark]]) -> pd.DataFrame:
    return pd.DataFrame(
        [(path, m.label, m.channel, m.start, m.end, m.confidence) for path, m in rows],
        columns=["Path", "Label", "Channel", "Starttime", "Endtime", "Confidence"],
    ).astype(dict.fromkeys(["Channel", "Starttime", "Endtime", "Confidence"], float))
