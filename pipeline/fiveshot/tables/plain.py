"""Tables whose columns a format prescribes, as the challenge's are: nothing is inferred here."""

import io
import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from fiveshot.core.errors import InputError
from fiveshot.tables.cells import (
    HEADER_SEARCH_LINES,
    Row,
    no_header,
    read_text,
    rows_under,
    split_rows,
)

SEPARATORS = ",\t;|"
START_COLUMNS = ("Starttime", "Begin Time (s)", "Start", "Start (s)", "Onset", "Onset (s)", "Begin")
END_COLUMNS = ("Endtime", "End Time (s)", "End", "End (s)", "Offset", "Offset (s)", "Stop")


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


def read_table(path: Path, overlong: list[str] | None = None) -> Table:
    """The rows under the first header that names a start and an end time.

    With `overlong`, a row with too many cells is reported there and dropped, not refused.
    """
    text = read_text(path)
    for line, content in enumerate(islice(io.StringIO(text), HEADER_SEARCH_LINES), 1):
        for separator in SEPARATORS:
            header = content.split(separator)
            if None not in (_find(header, START_COLUMNS), _find(header, END_COLUMNS)):
                return _table_under(line, path, text, separator, overlong)
    raise no_header(path, text)


def _table_under(
    header_line: int, path: Path, text: str, separator: str, overlong: list[str] | None
) -> Table:
    first, *rows = split_rows(path, text, separator, first_line=header_line)
    header = first.cells
    start, end = _find(header, START_COLUMNS), _find(header, END_COLUMNS)
    if start is None or end is None:
        raise InputError(first.problem("the header's quotation marks do not pair up"))
    return Table(path, header, rows_under(header, rows, overlong), start, end)


def _find(header: list[str], names: Collection[str]) -> int | None:
    keys = [_key(cell) for cell in header]
    return next((keys.index(_key(name)) for name in names if _key(name) in keys), None)


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()
