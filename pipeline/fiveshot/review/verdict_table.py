"""The plain table beside a result that holds a person's verdicts. Times are the files' own.

It is the person's work: they may edit it, and the columns that they add are kept.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path

import numpy as np
import pandas as pd

from fiveshot.core.errors import InputError
from fiveshot.core.outputs import replacing
from fiveshot.survey.store import Store
from fiveshot.tables.layout import NO_COLUMN, Layout, Role
from fiveshot.tables.mark import Mark
from fiveshot.tables.marks import read_marks
from fiveshot.tables.names import as_cell, from_cell, is_missing, key, legible
from fiveshot.tables.sheets import NotATable, read_sheet


class Purpose(StrEnum):
    TEACHING = "teaching"
    SAMPLE = "sample"
    """Drawn at random to measure precision. It corrects its own event, and teaches nothing."""


COLUMN_TYPES: dict[str, type] = {
    "Audiofilename": object,
    "Starttime": float,
    "Endtime": float,
    "Label": object,
    "LowFreq": float,
    "HighFreq": float,
    # 0 unless each channel was searched by itself.
    "Channel": int,
    "Verdict": object,
    "Purpose": object,
    # The detector's box, where the person has corrected it.
    "FoundStart": float,
    "FoundEnd": float,
    # These tell another recording or another sound that has been given the same name.
    "AudioId": object,
    "ShotsId": object,
    # The table and line that a row was read from, which is not written.
    "Place": object,
}
ROLES = {
    Role.FILE: "Audiofilename",
    Role.START: "Starttime",
    Role.END: "Endtime",
    Role.LABEL: "Label",
    Role.LOW: "LowFreq",
    Role.HIGH: "HighFreq",
    Role.CHANNEL: "Channel",
    Role.VERDICT: "Verdict",
}
TIMES, BAND, FOUND = ["Starttime", "Endtime"], ["LowFreq", "HighFreq"], ["FoundStart", "FoundEnd"]
NEEDED = ["Audiofilename", "Starttime", "Endtime", "Verdict"]


def as_verdicts(rows: pd.DataFrame) -> pd.DataFrame:
    """With every column of the table, in its type."""
    blanks: dict[type, str | float] = {object: "", float: np.nan, int: 0}
    columns = {
        name: rows[name].astype(object).fillna(blanks[kind]) if name in rows else blanks[kind]
        for name, kind in COLUMN_TYPES.items()
    }
    return pd.DataFrame(columns, rows.index).astype(COLUMN_TYPES).reset_index(drop=True)


NO_VERDICTS = as_verdicts(pd.DataFrame())


def from_marks(marks: list[Mark]) -> pd.DataFrame:
    rows = [
        (m.recording, m.start, m.end, m.label, *(m.band_hz or (np.nan, np.nan)), m.channel)
        for m in marks
    ]
    table = pd.DataFrame(rows, columns=list(COLUMN_TYPES)[:7])
    verdicts = [str(mark.verdict) if mark.is_judged else "" for mark in marks]
    return as_verdicts(table.assign(Verdict=verdicts, Place=[mark.place for mark in marks]))


class VerdictTable:
    def __init__(self, result: Path) -> None:
        result = Store(result).result
        self.path = result.with_name(f"{result.name.removesuffix('.csv')}.verdicts.csv")
        self._content, self._rows = b"", NO_VERDICTS

    def read(self) -> pd.DataFrame:
        """The same object for as long as the file is the same."""
        content = b""
        with suppress(FileNotFoundError):
            content = self.path.read_bytes()
        if content != self._content:
            self._rows = _parsed(self.path) if content.strip() else NO_VERDICTS
            self._content = content
        return self._rows

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Read and write inside this, and no other process's verdicts are lost in between."""
        # Imported here, since it would slow the start of every search.
        from filelock import FileLock

        with FileLock(self.path.with_name(f".{self.path.name}.lock")):
            yield

    def write(self, rows: pd.DataFrame) -> None:
        groups = ["Label"], ["Channel"], FOUND
        unused = [name for names in groups if not rows[names[-1]].any() for name in names]
        table = rows.round(dict.fromkeys([*TIMES, *FOUND], 6) | dict.fromkeys(BAND, 1)).assign(
            Audiofilename=rows["Audiofilename"].map(as_cell),
            Label=rows["Label"].map(as_cell),
            Channel=rows["Channel"].replace(0, ""),
        )
        text = table.drop(columns=["Place", *unused]).to_csv(index=False, lineterminator="\n")
        with replacing(self.path.resolve()) as partial, partial.open("wb") as file:
            file.write(legible(text).encode("utf-8" if text.isascii() else "utf-8-sig"))
            file.flush()
            os.fsync(file.fileno())


def _parsed(path: Path) -> pd.DataFrame:
    try:
        sheet = read_sheet(path, Layout(), path.name)
    except NotATable:
        raise InputError(f"{path}: a table of verdicts needs {', '.join(NEEDED)}") from None
    position = {key(heading): column for column, heading in enumerate(sheet.header)}
    if missing := [name for name in NEEDED if key(name) not in position]:
        raise InputError(f"{path}: a table of verdicts needs the column {missing[0]}")
    headings = {role: ROLES.get(role, NO_COLUMN) for role in Role if role is not Role.DURATION}
    columns = {str(r): name if key(name) in position else NO_COLUMN for r, name in headings.items()}
    marks = read_marks(path, Layout(columns=columns, frequency_unit="Hz"), keeps_paths=True).marks
    table = from_marks(list({mark.place: mark for mark in marks}.values()))

    def texts(column: int | None) -> list[str]:
        return [from_cell(row.text(column)) for row in sheet.rows]

    for name in ("Purpose", "AudioId", "ShotsId"):
        table[name] = pd.Series(map(key, texts(position.get(key(name)))), dtype=object)
    for name in FOUND:
        if (column := position.get(key(name))) is not None:
            cells = [(row, is_missing(row.text(column))) for row in sheet.rows]
            table[name] = [np.nan if blank else row.number(column, name) for row, blank in cells]
    known = {key(name) for name in COLUMN_TYPES if name != "Place"}
    for column, heading in enumerate(sheet.header):
        if key(heading) not in known and any(notes := [row.text(column) for row in sheet.rows]):
            while not heading or heading in table:
                heading += "_"
            table[heading] = pd.Series(notes, dtype=object)
    return table
