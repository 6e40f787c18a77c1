"""Reads a user's shots: a challenge or plain CSV, a Raven selection table, or Audacity labels."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from unicodedata import normalize

from fiveshot.challenge.data.annotations import LABELS, NAME_COLUMN, class_columns
from fiveshot.core.errors import InputError
from fiveshot.core.intervals import as_intervals
from fiveshot.detection.shots import Shots
from fiveshot.tables.cells import Row, Table, find_table, read_text
from fiveshot.tables.marks import read_marks as read_any

MOST_LABELS = 50
LABEL_COLUMNS = ("Annotation", "Label", "Species", "Common Name", "Class", "Call Type")
LOW_COLUMNS = ("Low Freq (Hz)", "Low Hz", "Low Frequency")
HIGH_COLUMNS = ("High Freq (Hz)", "High Hz", "High Frequency")
FILE_COLUMNS = ("Begin File", "Begin Path", NAME_COLUMN, "Filename", "File")


@dataclass(frozen=True)
class Mark:
    start: float
    end: float
    label: str = ""
    band_hz: tuple[float, float] | None = None
    is_unknown: bool = False


def read_marks(
    path: Path, audio: Path | None = None, label_column: str | None = None
) -> list[Mark]:
    """The table's marks. Of a table that covers several recordings, those in `audio`."""
    text = read_text(path)
    if table := find_table(path, text):
        return list(_table_marks(table, audio, label_column))
    return [Mark(m.start, m.end, m.label, m.band_hz) for m in read_any(path).marks]


def shots_by_label(
    marks: list[Mark], origin: str, *, label: str | None = None, complete: bool = False
) -> dict[str, Shots]:
    """One set of shots for each label, or for the chosen one. Letter case makes no difference."""
    groups: dict[str, list[Mark]] = defaultdict(list)
    for mark in sorted(marks, key=lambda mark: (mark.start, mark.end)):
        groups[_key(mark.label)].append(mark)
    groups = {key: g for key, g in groups.items() if not all(mark.is_unknown for mark in g)}
    if not groups:
        raise InputError(f"{origin}: holds no shots")
    if label is not None and _key(label) not in groups:
        found = ", ".join(repr(group[0].label) for group in list(groups.values())[:MOST_LABELS])
        raise InputError(f"{origin}: has no label {label!r}; it has {found}")
    chosen = sorted(groups) if label is None else [_key(label)]
    if len(chosen) > MOST_LABELS:
        raise InputError(f"{origin}: {len(chosen)} different labels; the limit is {MOST_LABELS}")
    return {groups[key][0].label: _shots(groups[key], origin, complete) for key in chosen}


def _key(name: str) -> str:
    """The same for every way of typing one name."""
    return normalize("NFKC", name).casefold().strip().rstrip(".")


def _shots(marks: list[Mark], origin: str, complete: bool) -> Shots:
    examples = [mark for mark in marks if not mark.is_unknown]
    bands = [mark.band_hz for mark in examples if mark.band_hz]
    # One shot without bounds could lie anywhere, so then none apply.
    is_bounded = len(bands) == len(examples)
    return Shots(
        # The same stretch listed twice is one shot.
        as_intervals(list(dict.fromkeys((mark.start, mark.end) for mark in examples))),
        as_intervals([(mark.start, mark.end) for mark in marks if mark.is_unknown]),
        complete,
        (min(low for low, _ in bands), max(high for _, high in bands)) if is_bounded else None,
        f"{origin}, label {marks[0].label!r}" if marks[0].label else origin,
    )


def _span(row: Row, start_column: int, end_column: int) -> tuple[float, float]:
    start, end = row.interval(start_column, end_column)
    if start == end:
        raise InputError(row.problem("marks a point; a shot needs a start and a later end"))
    return start, end


def _band(row: Row, low: int | None, high: int | None) -> tuple[float, float] | None:
    if low is None or high is None or not (row.text(low) and row.text(high)):
        return None
    # Audacity writes -1 for a bound that is not set.
    bottom, top = max(0, row.number(low, "low frequency")), row.number(high, "high frequency")
    if 0 < top < bottom:
        raise InputError(row.problem(f"the high frequency {top:g} is below the low {bottom:g}"))
    return (bottom, top) if top > bottom else None


def _audacity_marks(rows: list[Row]) -> list[Mark]:
    marks: list[Mark] = []
    for row in rows:
        if marks and row.text(0) == "\\":
            marks[-1] = replace(marks[-1], band_hz=_band(row, 1, 2))
        else:
            marks.append(Mark(*_span(row, 0, 1), label=row.text(2)))
    return marks


def _table_marks(table: Table, audio: Path | None, label_column: str | None) -> Iterator[Mark]:
    label = table.column(label_column) if label_column else table.column(*LABEL_COLUMNS)
    if label_column and label is None:
        found = ", ".join(table.header)
        raise InputError(f"{table.path}: has no column {label_column!r}; it has {found}")
    classes = [] if label_column else class_columns(table)
    if label in classes and not all(row.text(label).upper() in LABELS for row in table.rows):
        classes = []
    low, high = table.column(*LOW_COLUMNS), table.column(*HIGH_COLUMNS)
    offset = table.column("File Offset (s)")
    for row in _one_per_selection(table, _rows_of(table, audio)):
        start, end = _span(row, table.start, table.end)
        if offset is not None:
            # Across several files, Raven's begin and end times run on from file to file.
            within = row.number(offset, "file offset")
            start, end = (
                (start, end) if within == start else (within, round(within + end - start, 9))
            )
        mark = Mark(start, end, row.text(label), _band(row, low, high))
        if not classes:
            yield mark
        for column in classes:
            verdict = row.text(column).upper()
            if verdict and verdict not in LABELS:
                raise InputError(row.problem(f"{row.text(column)!r} is not POS, NEG or UNK"))
            if verdict in ("POS", "UNK"):
                name = table.header[column] if len(classes) > 1 else ""
                yield replace(mark, label=name, is_unknown=verdict == "UNK")


def _rows_of(table: Table, audio: Path | None) -> list[Row]:
    column = table.column(*FILE_COLUMNS)
    by_file: dict[str, list[Row]] = defaultdict(list)
    for row in table.rows:
        by_file[_key(PureWindowsPath(row.text(column)).stem)].append(row)
    # A single name is not checked: real tables often get it wrong.
    if len(by_file.keys() - {""}) <= 1:
        return table.rows
    if audio is None or _key(audio.stem) not in by_file:
        wanted = f"none is {audio.name}" if audio else "the audio has no name to choose by"
        raise InputError(f"{table.path}: covers {len(by_file)} recordings, and {wanted}")
    rows = by_file[_key(audio.stem)]
    is_raven = table.column("Begin Time (s)") is not None
    if is_raven and table.column("File Offset (s)") is None:
        raise InputError(
            f"{table.path}: covers several recordings, so its times run on from one to the next;"
            " add Raven's 'File Offset (s)' measurement and save it again"
        )
    return rows


def _one_per_selection(table: Table, rows: list[Row]) -> list[Row]:
    """Raven lists a selection once for each view. The spectrogram's row has its frequencies."""
    selection, view = table.column("Selection"), table.column("View")
    if selection is None:
        return rows
    preferred_last = sorted(rows, key=lambda row: row.text(view).casefold().startswith("spec"))
    return list(
        {(row.text(selection), row.text(table.start)): row for row in preferred_last}.values()
    )
