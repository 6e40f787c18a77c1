"""The challenge's annotation tables: times, then one column of POS, NEG or UNK for each class."""

from pathlib import Path

from fiveshot.challenge.data.layout import CHALLENGE_SHOTS
from fiveshot.challenge.data.shots import Shots
from fiveshot.core.errors import InputError
from fiveshot.core.intervals import as_intervals
from fiveshot.core.labelled import ClassEvents
from fiveshot.tables.cells import Row
from fiveshot.tables.plain import Table, read_table

NAME_COLUMN = "Audiofilename"
LABELS = ("POS", "NEG", "UNK")


def class_columns(table: Table) -> list[int]:
    """The columns that hold labels. One without any, such as a column of notes, is not a class."""
    taken = {table.start, table.end, table.column(NAME_COLUMN)}
    others = [i for i, name in enumerate(table.header) if name and i not in taken]
    if not table.rows:
        return others
    return [i for i in others if any(row.text(i).upper() in LABELS for row in table.rows)]


def read_classes(path: Path) -> dict[str, ClassEvents]:
    """Each class's events. The name column is not read, as real files get it wrong."""
    table = read_table(path)
    return classes_of(table, class_columns(table))


def read_target(path: Path) -> ClassEvents:
    """The events of a validation or evaluation table, which has one class."""
    table = read_table(path)
    return next(iter(classes_of(table, [_target_column(table)]).values()))


def read_shots(path: Path, count: int = CHALLENGE_SHOTS) -> Shots:
    """The first `count` POS events and the UNK events among them: all that a detector may see."""
    events = read_target(path)
    if len(events.positives) < count:
        raise InputError(f"{path}: {len(events.positives)} POS rows, but {count} shots are needed")
    marks = events.positives[:count]
    unknown = events.unknown[events.unknown[:, 0] < marks[-1, 0]]
    return Shots(path, marks, unknown)


def _target_column(table: Table) -> int:
    named, columns = table.column("Q"), class_columns(table)
    if named is None and len(columns) != 1:
        found = ", ".join(table.header)
        raise InputError(f"{table.path}: expected one column Q of POS and UNK, but found {found}")
    return columns[0] if named is None else named


def row_fault(table: Table, row: Row, columns: list[int]) -> str | None:
    try:
        row.interval(table.start, table.end)
    except InputError as error:
        return str(error)
    odd = [row.text(column) for column in columns if row.text(column).upper() not in ("", *LABELS)]
    return row.problem(f"{odd[0]!r} is not POS, NEG or UNK") if odd else None


def classes_of(table: Table, columns: list[int]) -> dict[str, ClassEvents]:
    if not columns:
        raise InputError(f"{table.path}: no column holds POS, NEG or UNK")
    if faults := [fault for row in table.rows if (fault := row_fault(table, row, columns))]:
        raise InputError("\n".join(faults))
    found: dict[tuple[str, str], list[tuple[float, float]]] = {}
    for row in table.rows:
        interval = row.interval(table.start, table.end)
        for column in columns:
            found.setdefault((table.header[column], row.text(column).upper()), []).append(interval)
    return {
        name: ClassEvents(*(as_intervals(found.get((name, label), [])) for label in ("POS", "UNK")))
        for name in (table.header[column] for column in columns)
    }
