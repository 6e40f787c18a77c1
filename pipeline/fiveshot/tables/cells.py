"""Reads delimited text as people save it. Every table reader starts here.

Separators, decimal commas, letter case, stray spaces, empty rows and lines above the header make
no difference. Whatever cannot be read without guessing is an error that names file and line.
"""

import csv
import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from unicodedata import normalize

from charset_normalizer import from_bytes

from fiveshot.core.errors import InputError

LARGEST_TABLE_BYTES = 100_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""In order of preference."""
HEADER_SEARCH_LINES = 50

NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED_NUMBER = re.compile(
    r"[+-]?[1-9]\d{0,2}([.,' ])\d{3}(\1\d{3})*((?!\1)[.,]\d+|(?<=[' ]\d{3}))"
)
_QUOTED_CELLS = re.compile(r'(?:(?: *"(?:[^"]|"")*+" *|[^"\t\n][^\t\n]*+)?+(?:[\t\n]|$))*+')


@dataclass(frozen=True)
class Row:
    origin: str
    """What the row is counted in, such as "shots.csv, line"."""
    line: int
    cells: list[str]
    decimal_marks: frozenset[str]
    """The decimal marks that the file's unambiguous numbers use."""

    def text(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def place(self) -> str:
        return f"{self.origin} {self.line}"

    def problem(self, cause: str) -> str:
        return f"{self.place}: {cause}"

    def number(self, column: int, meaning: str) -> float:
        text = normalize("NFKC", self.text(column)).replace("\N{MINUS SIGN}", "-")
        if grouped := _GROUPED_NUMBER.fullmatch(text):
            text = text.replace(grouped[1], "")
        elif THOUSANDS_OR_DECIMAL.fullmatch(text) and self.decimal_marks - {text[-4]}:
            cause = (
                f"the {meaning} {text!r} is ambiguous, as other numbers use another decimal mark"
            )
            raise InputError(self.problem(cause))
        if not NUMBER.fullmatch(text) or math.isinf(value := float(text.replace(",", "."))):
            raise InputError(self.problem(f"the {meaning} {text!r} is not a number"))
        return value

    def interval(self, start_column: int, end_column: int) -> tuple[float, float]:
        start, end = self.number(start_column, "start time"), self.number(end_column, "end time")
        if start < 0:
            raise InputError(self.problem(f"the start time {start:g} is negative"))
        if end < start:
            raise InputError(self.problem(f"the end time {end:g} is before the start {start:g}"))
        return start, end


def read_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    if path.stat().st_size > LARGEST_TABLE_BYTES:
        raise InputError(f"{path}: a table may be {LARGEST_TABLE_BYTES // 10**6} MB at most")
    return path.read_bytes()


def read_text(path: Path) -> str:
    # A table is too unlike prose for other code pages to be told apart, or to be judged as garbled.
    readings = from_bytes(read_bytes(path), cp_isolation=ENCODINGS, threshold=math.inf)
    text = min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)
    if text is None:
        raise InputError(f"{path}: not readable as text; save it as 'CSV UTF-8'")
    return re.sub(r"\r\n?", "\n", str(text))


def no_header(path: Path, text: str) -> InputError:
    found = text.strip().partition("\n")[0][:80]
    cause = f"its first line is {found!r}" if found else "it is empty"
    return InputError(f"{path}: no header names a start and an end time; {cause}")


def rows_under(header: list[str], rows: list[Row], overlong: list[str] | None = None) -> list[Row]:
    """The rows, which must fit the header, without its repeats in tables that were joined."""
    for row in rows:
        if any(row.cells[len(header) :]):
            cause = f"{len(row.cells)} cells under {len(header)} column names"
            problem = row.problem(f"{cause}; are decimal commas mixed with comma separators?")
            if overlong is None:
                raise InputError(problem)
            overlong.append(problem)
    return [row for row in rows if row.cells != header and not any(row.cells[len(header) :])]


def split_rows(path: Path, text: str, separator: str, first_line: int = 1) -> list[Row]:
    """The non-empty rows from `first_line` on, with their cells stripped."""
    return as_rows(f"{path}, line", list(_numbered_cells(path, text, separator, first_line)))


def as_rows(origin: str, lines: list[tuple[int, list[str]]]) -> list[Row]:
    marks = frozenset(
        mark
        for mark in ".,"
        for _, cells in lines[:1000]
        for cell in cells
        if mark in cell and NUMBER.fullmatch(cell) and not THOUSANDS_OR_DECIMAL.fullmatch(cell)
    )
    return [Row(origin, line, cells, marks) for line, cells in lines]


def _numbered_cells(
    path: Path, text: str, separator: str, first_line: int
) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text).readlines()[first_line - 1 :]
    # Raven and Audacity write quotation marks as they are, where a spreadsheet pairs them up.
    is_literal = separator == "\t" and not _QUOTED_CELLS.fullmatch("".join(lines))
    quoting: Literal[0, 3] = csv.QUOTE_NONE if is_literal else csv.QUOTE_MINIMAL
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, quoting=quoting)
    line = first_line
    try:
        for raw in reader:
            if any("\n" in cell and _holds_rows(cell, separator) for cell in raw):
                raise csv.Error("a quotation mark is not closed")
            if any(cells := [cell.strip() for cell in raw]):
                yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}") from None


def _holds_rows(cell: str, separator: str) -> bool:
    """Whether a quoted cell has run on over the rows below it, unlike a note of several lines."""
    later_rows = (line.split(separator) for line in cell.splitlines()[1:])
    return any(sum(bool(NUMBER.fullmatch(text.strip())) for text in row) >= 2 for row in later_rows)
