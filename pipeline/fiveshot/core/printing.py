"""Results as text tables."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

# Wider than any table, so that no figure is ever cut short.
UNLIMITED_WIDTH = 10_000


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Numbers get one decimal. Text is shown as it is, never read as markup."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for position, name in enumerate(header):
        table.add_column(Text(name), justify="right" if position else "left")
    for row in rows:
        table.add_row(*(Text(f"{c:.1f}" if isinstance(c, float) else str(c)) for c in row))
    Console(width=UNLIMITED_WIDTH, highlight=False).print(Text(title), table)
