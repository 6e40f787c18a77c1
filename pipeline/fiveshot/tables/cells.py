"""Reads delimited text as people save it. Every table reader starts here.

Separators, decimal commas, letter case, stray spaces, empty rows and lines above the header make
no difference. Whatever cannot be read without guessing is an error that names file and line.
"""

import csv
import io
import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from fiveshot.core.errors import InputError

LARGEST_TABLE_BYTES = 100_000_000
SEPARATORS = ",\t;|"
HEADER_SEARCH_LINES = 50
START_COLUMNS = ("Starttime", "Begin Time (s)", "Start", "Start (s)", "Onset", "Onset (s)", "Begin")
END_COLUMNS = ("Endtime", "End Time (s)", "End", "End (s)", "Offset", "Offset (s)", "Stop")

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_GROUPED_NUMBER = re.compile(r"[+-]?[1-9]\d{0,2}([.,' ])\d{3}(\1\d{3})*(?!\1)[.,]\d+")
_THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class Row:
    path: Path
    line: int
    cells: list[str]
    decimal_marks: frozenset[str]
    """The decimal marks that the file's unambiguous numbers use."""

    def text(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def problem(self, cause: str) -> str:
        return f"{self.path}, line {self.line}: {cause}"

    def number(self, column: int, meaning: str) -> float:
        text = normalize("NFKC", self.text(column)).replace("\N{MINUS SIGN}", "-")
        if grouped := _GROUPED_NUMBER.fullmatch(text):
            text = text.replace(grouped[1], "")
        elif _THOUSANDS_OR_DECIMAL.fullmatch(text) and self.decimal_marks - {text[-4]}:
            cause = (
                f"the {meaning} {text!r} is ambiguous, as other numbers use another decimal mark"
            )
            raise InputError(self.problem(cause))
        if not _NUMBER.fullmatch(text) or math.isinf(value := float(text.replace(",", "."))):
            raise InputError(self.problem(f"the {meaning} {text!r} is not a number"))
        return value

    def interval(self, start_column: int, end_column: int) -> tuple[float, float]:
        start, end = self.number(start_column, "start time"), self.number(end_column, "end time")
        if start < 0:
            raise InputError(self.problem(f"the start time {start:g} is negative"))
        if end < start:
            raise InputError(self.problem(f"the end time {end:g} is before the start {start:g}"))
        return start, end


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    rows: list[Row]
    start: int
    end: int

    def column(self, *names: str) -> int | None:
        """The position of the first of these names that the header has."""
        return _find(self.header, names)


def read_text(path: Path) -> str:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    if path.stat().st_size > LARGEST_TABLE_BYTES:
        raise InputError(f"{path}: a table may be {LARGEST_TABLE_BYTES // 10**6} MB at most")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as 'CSV UTF-8'") from None


def read_table(path: Path) -> Table:
    text = read_text(path)
    if table := find_table(path, text):
        return table
    raise no_header(path, text)


def find_table(path: Path, text: str) -> Table | None:
    """The rows under the first header that names a start and an end time."""
    for line, content in enumerate(islice(io.StringIO(text), HEADER_SEARCH_LINES), 1):
        for separator in SEPARATORS:
            header = content.split(separator)
            if None not in (_find(header, START_COLUMNS), _find(header, END_COLUMNS)):
                return _table_under(line, path, text, separator)
    return None


def find_bare_rows(path: Path, text: str) -> list[Row]:
    """The rows of a table with no header: start, end, and perhaps a label."""
    lines = list(islice(io.StringIO(text), HEADER_SEARCH_LINES))
    # The comma goes last, since it may be a decimal mark.
    for separator in reversed(SEPARATORS):
        split = [[cell.strip().strip('"') for cell in line.split(separator)] for line in lines]
        # A title may come first, but not an unknown header: that could say "onset, duration".
        first = next((i for i, cells in enumerate(split) if any(cells[1:])), None)
        if first is not None and any(_NUMBER.fullmatch(cell) for cell in split[first][:2]):
            rows = split_rows(path, text, separator, first + 1)
            if separator == "," and all(row.text(2).isdigit() for row in rows):
                raise InputError(rows[0].problem("its commas may be decimal marks; add a header"))
            return rows
    return []


def no_header(path: Path, text: str) -> InputError:
    found = text.strip().partition("\n")[0][:80]
    cause = f"its first line is {found!r}" if found else "it is empty"
    return InputError(f"{path}: no header names a start and an end time; {cause}")


def _table_under(header_line: int, path: Path, text: str, separator: str) -> Table:
    first, *rows = split_rows(path, text, separator, first_line=header_line)
    header = first.cells
    start, end = _find(header, START_COLUMNS), _find(header, END_COLUMNS)
    if start is None or end is None:
        raise InputError(first.problem("the header's quotation marks do not pair up"))
    for row in rows:
        if any(row.cells[len(header) :]):
            cause = f"{len(row.cells)} cells under {len(header)} column names"
            hint = "; are decimal commas mixed with comma separators?" if separator == "," else ""
            raise InputError(row.problem(cause + hint))
    # Joined tables repeat their header.
    return Table(path, header, [row for row in rows if row.cells != header], start, end)


def split_rows(path: Path, text: str, separator: str, first_line: int = 1) -> list[Row]:
    """The non-empty rows from `first_line` on, with their cells stripped."""
    lines = list(_numbered_cells(path, text, separator, first_line))
    marks = frozenset(
        mark
        for mark in ".,"
        for _, cells in lines[:1000]
        for cell in cells
        if mark in cell and _NUMBER.fullmatch(cell) and not _THOUSANDS_OR_DECIMAL.fullmatch(cell)
    )
    return [Row(path, line, cells, marks) for line, cells in lines]


def _numbered_cells(
    path: Path, text: str, separator: str, first_line: int
) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text).readlines()[first_line - 1 :]
    # Raven and Audacity write quotation marks as they are, so no cell of theirs spans lines.
    records = [[line] for line in lines] if separator == "\t" else [lines]
    line = first_line
    for record in records:
        reader = csv.reader(record, delimiter=separator, skipinitialspace=True)
        start = line
        try:
            for raw in reader:
                if any(_holds_rows(cell, separator) for cell in raw):
                    raise csv.Error("a quotation mark is not closed")
                if any(cells := [cell.strip() for cell in raw]):
                    yield line, cells
                line = start + reader.line_num
        except csv.Error as error:
            raise InputError(f"{path}, line {line}: {error}") from None


def _holds_rows(cell: str, separator: str) -> bool:
    """Whether a quoted cell has run on over the rows below it, unlike a note of several lines."""
    later_rows = (line.split(separator) for line in cell.splitlines()[1:])
    return any(
        sum(bool(_NUMBER.fullmatch(text.strip())) for text in row) >= 2 for row in later_rows
    )


def _find(header: list[str], names: Collection[str]) -> int | None:
    keys = [_key(cell) for cell in header]
    return next((keys.index(_key(name)) for name in names if _key(name) in keys), None)


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()
