"""The one reader of people's tables, from whichever program. Times and frequencies are the file's.

`sheets` makes rows of text, `columns` says what each column means, and this reads the values.
"""

import math
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from fiveshot.core.errors import InputError
from fiveshot.tables import choices, raven
from fiveshot.tables.bands import band, in_hz
from fiveshot.tables.cells import Row
from fiveshot.tables.column import Column, number, text
from fiveshot.tables.columns import Columns
from fiveshot.tables.judgements import for_each_class, with_verdicts
from fiveshot.tables.layout import NO_COLUMN, Layout, Role
from fiveshot.tables.mark import Mark
from fiveshot.tables.names import key, visible
from fiveshot.tables.quantities import SIDES, seconds
from fiveshot.tables.recordings import parts
from fiveshot.tables.sheets import read_sheet

# Raven rounds a file offset more than it does a begin time.
OFFSET_ROUNDING_SECONDS = 1e-4


@dataclass(frozen=True)
class Marks:
    """One table's rows."""

    origin: str
    path: Path | None
    marks: list[Mark]
    columns: list[str]
    """The headings that were read."""
    has_file_column: bool = False
    is_challenge_table: bool = False

    @property
    def recordings(self) -> set[str]:
        """The names in its rows, with "" if they have none."""
        return {mark.recording for mark in self.marks}

    @property
    def is_unchecked_output(self) -> bool:
        """Whether a detector wrote it, and no person has judged its rows."""
        is_scored = all(0 <= mark.confidence <= 1 and not mark.is_judged for mark in self.marks)
        return is_scored and any(mark.confidence < 1 for mark in self.marks)


def read_marks(
    source: Path | pd.DataFrame,
    layout: Layout | None = None,
    name: str = "the DataFrame",
    stems: Container[str] = (),
    *,
    keeps_paths: bool = False,
) -> Marks:
    """`name` stands for a DataFrame in messages. `stems` are the keys of known recordings.

    A layout without a folder column drops the folders in the names too, unless `keeps_paths`.
    """
    layout = layout or Layout()
    ignores_folders = not keeps_paths and key(layout.heading(Role.FOLDER) or "") == NO_COLUMN
    sheet = read_sheet(source, layout, name)
    columns = Columns(sheet, layout, stems)
    is_in_samples = _is_in_samples(columns, sheet.origin)
    marks = [
        Mark(
            *_span(row, columns),
            is_in_samples=is_in_samples,
            label=visible(text(row, columns.label) or text(row, columns.automatic_label)),
            band_hz=band(row, columns),
            recording=recording,
            channel=channel,
            confidence=number(row, columns.confidence, "confidence"),
            place=row.place,
        )
        for row, recording, channel in zip(
            sheet.rows,
            _recordings(sheet.rows, columns, ignores_folders),
            _channels(sheet.rows, columns),
            strict=True,
        )
    ]
    marks = with_verdicts(in_hz(marks, columns, layout.frequency_unit), columns, layout)
    if not columns.offset:
        raven.refuse_running_times(marks, columns.start.title, sheet.origin)
    rows = raven.one_per_selection(sheet.header, zip(sheet.rows, marks, strict=True))
    return Marks(
        sheet.origin,
        source if isinstance(source, Path) else None,
        [each for row, mark in rows for each in for_each_class(row, mark, columns.classes)],
        columns.used,
        has_file_column=any(choices.fitting(columns.all, Role.FILE)),
        is_challenge_table=bool(columns.classes),
    )


def _is_in_samples(columns: Columns, origin: str) -> bool:
    timed = [*filter(None, [columns.start, columns.end, columns.duration, columns.offset])]
    is_in_samples = all(column.heading.has("samples") for column in timed)
    for column in timed:
        if column.heading.has("steps") or column.heading.has("samples") != is_in_samples:
            raise InputError(
                f"{origin}: there is no telling the unit of {column.title!r}; use seconds"
            )
    return is_in_samples


def _span(row: Row, columns: Columns) -> tuple[float, float]:
    def read(column: Column, meaning: str) -> float:
        return seconds(row, column.position, meaning, column.heading.seconds_per_unit)

    if not (text(row, columns.start) or text(row, columns.end or columns.duration)):
        return math.nan, math.nan
    start = end = read(columns.start, "start time")
    if columns.end:
        end = read(columns.end, "end time")
    elif columns.duration:
        end = round(start + read(columns.duration, "duration"), 9)
    if end < start:
        raise InputError(row.problem(f"the end time {end:g} is before the start {start:g}"))
    within = read(columns.offset, "file offset") if columns.offset else start
    if abs(within - start) > OFFSET_ROUNDING_SECONDS:
        start, end = within, round(within + end - start, 9)
    if start < 0:
        raise InputError(row.problem(f"the start time {start:g} is negative"))
    return start, end


def _recordings(rows: list[Row], columns: Columns, ignores_folders: bool) -> Iterator[str]:
    """A name holds for the rows below it, as people leave out what would only repeat."""
    names = []
    for row in rows:
        name = text(row, columns.file)
        folders = [text(row, column) for column in columns.folders] if name else []
        names.append(
            parts(name)[-1] if ignores_folders else "/".join(filter(None, [*folders, name]))
        )
    distinct = set(names) - {""}
    recording = next(iter(distinct)) if len(distinct) == 1 else ""
    for row, name in zip(rows, names, strict=True):
        recording = name or recording
        if distinct and not recording:
            raise InputError(row.problem("names no recording, though the rows below it do"))
        yield recording


def _channels(rows: list[Row], columns: Columns) -> Iterator[int | None]:
    """Counted from 1. Kaleidoscope counts from 0, as must any table with a channel 0."""
    column = columns.channel
    first = 0 if column and ("0" in column.values or columns.has_title("in file")) else 1
    for row in rows:
        if side := SIDES.get(text(row, column).lower()):
            yield side
        else:
            channel = number(row, column, "channel")
            yield int(channel) - first + 1 if channel >= first else None
