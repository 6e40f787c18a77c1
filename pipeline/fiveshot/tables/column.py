"""One column of a table: what its heading says, and what it holds."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from fiveshot.tables.cells import Row
from fiveshot.tables.headings import Heading, understood
from fiveshot.tables.names import from_cell


@dataclass(frozen=True, eq=False)
class Column:
    position: int
    title: str
    rows: list[Row] = field(repr=False)

    @cached_property
    def heading(self) -> Heading:
        return understood(self.title)

    @cached_property
    def values(self) -> Counter[str]:
        """How often each occurs, without the cells that have none."""
        counts = Counter(row.text(self.position) for row in self.rows)
        return Counter({cell: count for cell, count in counts.items() if from_cell(cell)})

    @property
    def share_filled(self) -> float:
        return self.values.total() / max(len(self.rows), 1)

    def mostly(self, test: Callable[[str], object]) -> bool:
        total, passed, failed = self.values.total(), 0, 0
        for cell, count in self.values.items():
            passed, failed = (passed + count, failed) if test(cell) else (passed, failed + count)
            if 2 * max(passed, failed) > total:
                break
        return 2 * passed > total


def text(row: Row, column: Column | None) -> str:
    """Nothing, where the table has no such column or the cell has no value."""
    return from_cell(row.text(column.position)) if column else ""


def number(row: Row, column: Column | None, meaning: str) -> float:
    """NaN, where there is no text."""
    return row.number(column.position, meaning) if column and text(row, column) else float("nan")
