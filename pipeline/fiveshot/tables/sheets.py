"""Any table as a header and rows of text, whether it was a text file, a workbook or a DataFrame."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from fiveshot.core.errors import InputError
from fiveshot.tables import cells
from fiveshot.tables.cells import HEADER_SEARCH_LINES, Row, as_rows, rows_under
from fiveshot.tables.headerless import first_bare_row, with_header
from fiveshot.tables.headings import understood
from fiveshot.tables.layout import Layout, Role
from fiveshot.tables.names import is_missing, key
from fiveshot.tables.quantities import is_time
from fiveshot.tables.textgrid import TIER_HEADER, is_textgrid, read_tiers

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".lab", ".textgrid", *WORKBOOK_SUFFIXES)
MARKUP_SUFFIXES = (".json", ".jams", ".xml", ".svl", ".eaf")
# The comma may be a decimal mark and the space part of a cell, so the others go first.
SEPARATORS = "\t;|, "
NAMING_ADVICE = "name them with --column start=HEADING --column end=HEADING"
_UNIT = re.compile(r"(?i)[(\[]?(m?s|m?secs?|seconds|min|samples|k?hz)[)\]]?")
_FOOTER = re.compile(r"(?i)(grand )?totals?:?|sum:?|```")

Part = TypeVar("Part")


class NotATable(InputError):
    """The file holds no start and end times at all, unlike a table with a fault in it."""


@dataclass(frozen=True)
class Sheet:
    origin: str
    header: list[str]
    rows: list[Row]


def read_sheet(source: Path | pd.DataFrame, layout: Layout, frame_name: str) -> Sheet:
    sheet = _whole_sheet(source, layout, frame_name)
    rows = [row for row in sheet.rows if not all(map(is_missing, row.cells))]
    has_footer = rows[1:] and _FOOTER.fullmatch(rows[-1].text(0))
    return replace(sheet, rows=rows[:-1] if has_footer else rows)


def _whole_sheet(source: Path | pd.DataFrame, layout: Layout, frame_name: str) -> Sheet:
    if isinstance(source, pd.DataFrame):
        return _frame_sheet(source, frame_name)
    if source.suffix.lower() in WORKBOOK_SUFFIXES:
        return _workbook_sheet(source, layout)
    if source.suffix.lower() in MARKUP_SUFFIXES:
        raise InputError(f"{source}: JSON and XML are not read; export the marks as a CSV")
    text = cells.read_text(source)
    if is_textgrid(text):
        tier = _chosen(read_tiers(source, text), layout, source, "tier")
        return Sheet(str(source), TIER_HEADER, tier)
    return _text_sheet(source, text, layout)


def _frame_sheet(frame: pd.DataFrame, origin: str) -> Sheet:
    # OpenSoundscape keeps file, start and end in the index.
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    rows = _as_text(f"{origin}, row", frame.itertuples(index=False))
    if all(isinstance(name, int) for name in frame.columns):
        return Sheet(origin, *with_header(rows))
    return Sheet(origin, [str(name).strip() for name in frame.columns], rows)


def _workbook_sheet(path: Path, layout: Layout) -> Sheet:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(cells.read_bytes(path)))
        has_merges = path.suffix.lower() != ".ods"
        grids = {name: _grid(book, name, has_merges) for name in book.sheet_names}
    except CalamineError as error:
        raise InputError(f"{path}: not readable as a workbook: {error}") from None
    filled = {name: _as_text(f"{path}, row", grid) for name, grid in grids.items()}
    tops = {
        name: [row.cells for row in rows[:HEADER_SEARCH_LINES]] for name, rows in filled.items()
    }
    headers = {name: _header_position(top, layout) for name, top in tops.items()}
    if headed := {name: filled[name][at:] for name, at in headers.items() if at is not None}:
        return _under_header(path, _chosen(headed, layout, path, "sheet"))
    firsts = {name: first_bare_row(top) for name, top in tops.items()}
    if bare := {name: filled[name][at:] for name, at in firsts.items() if at is not None}:
        return Sheet(str(path), *with_header(_chosen(bare, layout, path, "sheet")))
    raise _no_times(path, "\n".join(", ".join(top[0]) for top in tops.values() if top))


def _grid(book: CalamineWorkbook, name: str, has_merges: bool) -> list[list[Any]]:
    """A cell that is merged down several rows, as a label may be, counts in each of them."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
    grid = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merges else []:
        for row in grid[top + 1 : bottom + 1]:
            row[left : left + 1] = grid[top][left : left + 1]
    return grid


def _as_text(origin: str, grid: Iterable[Iterable[object]]) -> list[Row]:
    texts = ([_cell_text(value) for value in values] for values in grid)
    return as_rows(origin, [(number, row) for number, row in enumerate(texts, 1) if any(row)])


def _cell_text(value: object) -> str:
    if isinstance(value, timedelta):
        return f"{value.total_seconds()} s"
    if value is None or value is pd.NaT:
        return ""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()


def _text_sheet(path: Path, text: str, layout: Layout) -> Sheet:
    lines = list(islice(io.StringIO(text), HEADER_SEARCH_LINES))
    tops = {separator: [_split(line, separator) for line in lines] for separator in SEPARATORS}
    for must_have_rows in (True, False):
        for separator, top in tops.items():
            if (at := _header_position(top, layout, must_have_rows)) is None:
                continue
            # Any sentence splits at its spaces.
            if must_have_rows or separator != " ":
                return _under_header(path, cells.split_rows(path, text, separator, at + 1))
    for separator, top in tops.items():
        if (at := first_bare_row(top)) is not None:
            rows = cells.split_rows(path, text, separator, at + 1)
            if separator == "," and all(_may_be_two_decimals(row) for row in rows):
                raise InputError(rows[0].problem("its commas may be decimal marks; add a header"))
            return Sheet(str(path), *with_header(rows))
    raise _no_times(path, text)


def _split(line: str, separator: str) -> list[str]:
    line = line.strip("\n")[: csv.field_size_limit()]
    return [c.strip() for c in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _may_be_two_decimals(row: Row) -> bool:
    return all(row.text(column).isdigit() for column in range(3))


def _header_position(
    top: Sequence[list[str]], layout: Layout, must_have_rows: bool = False
) -> int | None:
    """A title may speak of a start and an end too, but it has no times right under it."""
    headers = [at for at, row in enumerate(top) if _names_times(row, layout)]
    for at in headers:
        below = [row for row in top[at + 1 :] if any(row)]
        is_followed = any(sum(map(is_time, row)) >= 2 for row in below)
        if is_followed and not _names_times(below[0], layout):
            return at
    return None if must_have_rows or not headers else headers[0]


def _names_times(row: list[str], layout: Layout) -> bool:
    def columns(*roles: Role) -> set[int]:
        given = {key(heading) for role in roles if (heading := layout.heading(role))}
        return {
            column
            for column, cell in enumerate(row)
            if key(cell) in given or any(understood(cell).doubt(r) is not None for r in roles)
        }

    starts, ends = columns(Role.START), columns(Role.END, Role.DURATION)
    return bool(starts and ends) and len(starts | ends) > 1 and sum(map(is_time, row)) < 2


def _under_header(path: Path, rows: list[Row]) -> Sheet:
    header, rows = rows[0].cells, rows[1:]
    # R writes a name before each row, with no heading over them.
    names = [row.cells[0] for row in rows if len(row.cells) == len(header) + 1 and row.cells[-1]]
    if rows and names == [str(number + 1) for number in range(len(rows))] and len(rows) > 2:
        rows = [replace(row, cells=row.cells[1:]) for row in rows]
    if rows and not any(map(is_time, rows[0].cells)) and any(map(_is_unit, rows[0].cells)):
        units = zip_longest(header, rows.pop(0).cells[: len(header)], fillvalue="")
        header = [f"{title} ({unit})" if _is_unit(unit) else title for title, unit in units]
    return Sheet(str(path), header, rows_under(header, rows))


def _is_unit(cell: str) -> bool:
    return bool(_UNIT.fullmatch(cell))


def _chosen(parts: dict[str, Part], layout: Layout, path: Path, kind: str) -> Part:
    wanted = [name for name in parts if layout.sheet is None or key(name) == key(layout.sheet)]
    if len(wanted) != 1:
        found = ", ".join(map(repr, parts))
        raise InputError(f"{path}: has marks in the {kind}s {found}; choose one with --{kind} NAME")
    return parts[wanted[0]]


def _no_times(path: Path, text: str) -> NotATable:
    hint = f"; {NAMING_ADVICE}" if text.strip() else ""
    return NotATable(f"{cells.no_header(path, text)}{hint}")
