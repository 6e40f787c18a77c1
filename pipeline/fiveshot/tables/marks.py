"""The one reader of people's tables, from whichever program. Times and frequencies are the file's.

`sheets` makes rows of text, `columns` says what each column means, and this reads the values.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from statistics import median

import pandas as pd

from fiveshot.core.errors import InputError
from fiveshot.tables.cells import Row
from fiveshot.tables.columns import Columns
from fiveshot.tables.headings import understood
from fiveshot.tables.layout import FrequencyUnit, Layout, Role
from fiveshot.tables.mark import Mark
from fiveshot.tables.names import from_cell, is_missing, key
from fiveshot.tables.quantities import seconds
from fiveshot.tables.raven import is_raven, one_per_selection
from fiveshot.tables.sheets import Sheet, read_sheet
from fiveshot.tables.verdicts import CLASS_VERDICTS, Verdict, answered

# Half of the highest sample rate in use.
HIGHEST_KHZ = 250
# No animal is recorded below this, and no call is shorter than this many of its own cycles.
LOWEST_HZ, FEWEST_CYCLES = 12, 5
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
    is_challenge_table: bool = False

    @property
    def is_unchecked_output(self) -> bool:
        """Whether a detector wrote it, and no person has judged its rows."""
        return bool(self.marks) and all(
            0 <= mark.confidence <= 1 and not mark.is_judged for mark in self.marks
        )


def read_marks(source: Path | pd.DataFrame, layout: Layout | None = None) -> Marks:
    layout = layout or Layout()
    sheet = read_sheet(source, layout)
    columns = Columns(sheet, layout)
    marks = _Reader(sheet, columns, layout).marks()
    path = source if isinstance(source, Path) else None
    is_challenge_table = bool(columns.classes) or "q" in map(key, columns.used)
    return Marks(sheet.origin, path, marks, columns.used, is_challenge_table)


class _Reader:
    def __init__(self, sheet: Sheet, columns: Columns, layout: Layout) -> None:
        self._sheet, self._columns, self._layout = sheet, columns, layout
        self._headings = [understood(heading) for heading in sheet.header]
        self._is_kaleidoscope = "in file" in map(key, sheet.header)

    def marks(self) -> list[Mark]:
        rows, columns = self._sheet.rows, self._columns
        first_channel = self._first_channel()
        marks = [
            Mark(
                *self._span(row),
                label=from_cell(row.text(columns.label))
                or from_cell(row.text(columns.automatic_label)),
                band_hz=self._band(row),
                recording=recording,
                channel=self._channel(row, first_channel),
                confidence=_optional(row, columns.confidence, "confidence"),
                place=row.place,
            )
            for row, recording in zip(rows, self._recordings(), strict=True)
        ]
        marks = self._with_verdicts(self._in_hz(marks))
        pairs = one_per_selection(self._sheet.header, zip(rows, marks, strict=True))
        if columns.offset is None and is_raven(self._sheet.header):
            self._refuse_running_times(marks)
        return [each for row, mark in pairs for each in self._for_each_class(row, mark)]

    def _seconds(self, row: Row, column: int, meaning: str) -> float:
        if self._headings[column].has("samples") and not self._headings[column].has("seconds"):
            heading = self._sheet.header[column]
            raise InputError(f"{self._sheet.origin}: {heading!r} is not in seconds; convert it")
        return seconds(row, column, meaning, self._headings[column].seconds_per_unit)

    def _span(self, row: Row) -> tuple[float, float]:
        columns = self._columns
        if all(is_missing(row.text(c)) for c in (columns.start, columns.end, columns.duration)):
            return math.nan, math.nan
        start = end = self._seconds(row, columns.start, "start time")
        if columns.end is not None:
            end = self._seconds(row, columns.end, "end time")
        elif columns.duration is not None:
            end = round(start + self._seconds(row, columns.duration, "duration"), 9)
        if end < start:
            raise InputError(row.problem(f"the end time {end:g} is before the start {start:g}"))
        if columns.offset is not None:
            within = self._seconds(row, columns.offset, "file offset")
            if abs(within - start) > OFFSET_ROUNDING_SECONDS:
                start, end = within, round(within + end - start, 9)
        if start < 0:
            raise InputError(row.problem(f"the start time {start:g} is negative"))
        return start, end

    def _band(self, row: Row) -> tuple[float, float] | None:
        low = _optional(row, self._columns.low, "low frequency")
        high = _optional(row, self._columns.high, "high frequency")
        # Audacity writes -1 for a bound that is not set.
        if 0 < high < low:
            raise InputError(row.problem(f"the high frequency {high:g} is below the low {low:g}"))
        return (max(low, 0), high) if high > low and high > 0 else None

    def _in_hz(self, marks: list[Mark]) -> list[Mark]:
        tops = [(mark.band_hz[1], mark.end - mark.start) for mark in marks if mark.band_hz]
        if not tops or self._columns.high is None:
            return marks
        heading = self._headings[self._columns.high]
        units = (unit for unit in FrequencyUnit if heading.has(unit))
        unit = (self._layout.frequency_unit or next(units, "")).lower()
        if unit == FrequencyUnit.HZ or (not unit and max(tops)[0] > HIGHEST_KHZ):
            return marks
        is_khz = (
            unit
            or self._is_kaleidoscope
            or "selec" in map(key, self._sheet.header)  # warbleR
            or median(top for top, _ in tops) < LOWEST_HZ
            or median(top * length for top, length in tops) < FEWEST_CYCLES
        )
        if not is_khz:
            return [replace(mark, band_may_be_khz=True) for mark in marks]
        return [
            replace(mark, band_hz=band and (round(1000 * band[0], 6), round(1000 * band[1], 6)))
            for mark in marks
            for band in [mark.band_hz]
        ]

    def _recordings(self) -> Iterator[str]:
        """A name holds for the rows below it, as people leave out what would only repeat."""
        file, rows = self._columns.file, self._sheet.rows
        names = {from_cell(row.text(file)) for row in rows} - {""}
        recording = next(iter(names)) if len(names) == 1 else ""
        for row in rows:
            if name := from_cell(row.text(file)):
                folders = [from_cell(row.text(column)) for column in self._columns.folders]
                recording = "/".join(filter(None, [*folders, name]))
            elif names and not recording:
                raise InputError(row.problem("names no recording, though the rows below it do"))
            yield recording

    def _first_channel(self) -> int:
        has_zero = any(row.text(self._columns.channel) == "0" for row in self._sheet.rows)
        return 0 if has_zero or self._is_kaleidoscope else 1

    def _channel(self, row: Row, first_channel: int) -> int | None:
        number = _optional(row, self._columns.channel, "channel")
        return int(number) - first_channel + 1 if number >= first_channel else None

    def _with_verdicts(self, marks: list[Mark]) -> list[Mark]:
        if (column := self._columns.verdict) is None:
            return marks
        verdicts = [answered(from_cell(row.text(column))) for row in self._sheet.rows]
        for row, verdict in zip(self._sheet.rows, verdicts, strict=True):
            if verdict is None and not is_missing(row.text(column)):
                choice = (
                    "POS, NEG or UNK"
                    if key(self._sheet.header[column]) == "q"
                    else "yes, no or unsure"
                )
                raise InputError(row.problem(f"{row.text(column)!r} is not {choice}"))
        # Where a person only strikes out some of their own marks, the others stand.
        is_struck_out = Verdict.YES not in verdicts and self._columns.confidence is None
        meant = {None: Verdict.YES if is_struck_out else None, **{v: v for v in Verdict}}
        if not (self._headings[column].has("verdict") or self._layout.heading(Role.VERDICT)):
            # "Verified: no" may only mean that nobody has looked yet.
            meant[Verdict.NO] = Verdict.UNSURE
        return [
            replace(mark, verdict=meant[verdict], is_judged=verdict is not None)
            for mark, verdict in zip(marks, verdicts, strict=True)
        ]

    def _for_each_class(self, row: Row, mark: Mark) -> Iterator[Mark]:
        classes = self._columns.classes
        if not any(row.text(column) for column in classes):
            yield replace(mark, verdict=None) if classes else mark
        for column in classes:
            if is_missing(cell := row.text(column)):
                continue
            if (verdict := CLASS_VERDICTS.get(cell.lower())) is None:
                raise InputError(row.problem(f"{cell!r} is not POS, NEG or UNK"))
            is_unnamed = mark.label or self._headings[column].doubt(Role.LABEL) is not None
            label = mark.label if len(classes) == 1 and is_unnamed else self._sheet.header[column]
            if mark.verdict is not Verdict.YES and verdict is Verdict.YES:
                yield replace(mark, label=label)
            else:
                yield replace(mark, label=label, verdict=verdict, is_judged=True)

    def _refuse_running_times(self, marks: list[Mark]) -> None:
        """Raven counts time across files. Tables that were joined later go back to 0 for each."""
        starts = defaultdict(list)
        for mark in marks:
            starts[mark.recording].append(mark.start)
        extents = sorted((min(times), max(times)) for times in starts.values())
        if len(extents) > 1 and all(last < first for (_, last), (first, _) in pairwise(extents)):
            raise InputError(
                f"{self._sheet.origin}: covers several recordings, so its times may run on from one"
                " to the next; add Raven's 'File Offset (s)' measurement and save it again or, if"
                f" they do not, give --column 'offset={self._sheet.header[self._columns.start]}'"
            )


def _optional(row: Row, column: int | None, meaning: str) -> float:
    if column is None or is_missing(row.text(column)):
        return math.nan
    return row.number(column, meaning)
