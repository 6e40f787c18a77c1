"""Checks a prediction table against the letter of the challenge's rules."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from fiveshot.audio.file import AudioFile
from fiveshot.challenge.data.annotations import read_shots
from fiveshot.challenge.data.layout import Recording
from fiveshot.challenge.data.shots import END_TOLERANCE_SECONDS
from fiveshot.core.errors import InputError
from fiveshot.tables.cells import Row, find_table, no_header

HEADER = "Audiofilename,Starttime,Endtime"


@dataclass(frozen=True)
class Problem:
    text: str
    is_fatal: bool = True
    """False for what the official scorer accepts, at a cost."""


@dataclass(frozen=True)
class Extent:
    shots_end: float
    seconds: float


def extents(recordings: Sequence[Recording]) -> dict[str, Extent]:
    """By the name that predictions use. A recording without audio has no known end."""
    found = {}
    for recording in recordings:
        seconds = float("inf")
        if recording.audio.is_file():
            with AudioFile(recording.audio) as audio:
                seconds = audio.seconds
        found[f"{recording.stem}.wav"] = Extent(read_shots(recording.table).end, seconds)
    return found


def check_table(path: Path, text: str, known: dict[str, Extent] | None) -> Iterator[Problem]:
    """One problem for each kind of fault, naming its first line and how many more there are."""
    if not (table := find_table(path, text)):
        raise no_header(path, text)
    if (first_line := re.split(r"\r?\n", text, maxsplit=1)[0]) != HEADER:
        yield Problem(f"{path}, line 1: the header must be exactly {HEADER}, not {first_line[:80]}")
    faults: dict[tuple[str, bool], list[Row]] = defaultdict(list)
    onsets: dict[str, list[tuple[float, Row]]] = defaultdict(list)
    for row in table.rows:
        name = row.text(0)
        for fault in _row_faults(row, table.start, table.end, known):
            faults[fault].append(row)
        with suppress(InputError):
            onsets[name].append((row.number(table.start, "start time"), row))
    for timed in onsets.values():
        late = [row for (before, _), (onset, row) in pairwise(timed) if onset < before]
        faults["the rows of a recording are not in onset order", False] += late
    for (cause, is_fatal), rows in faults.items():
        if rows:
            more = f" (and {len(rows) - 1} more)" if len(rows) > 1 else ""
            yield Problem(rows[0].problem(cause + more), is_fatal)
    if missing := sorted((known or {}).keys() - onsets.keys()):
        yield Problem(f"{path}: no predictions for {', '.join(missing)}", is_fatal=False)


def _row_faults(
    row: Row, start_column: int, end_column: int, known: dict[str, Extent] | None
) -> Iterator[tuple[str, bool]]:
    name = row.text(0)
    if not re.fullmatch(r"[^\\/]+\.wav", name):
        yield "the name is not a bare <stem>.wav", True
    elif known is not None and name not in known:
        yield f"the set has no recording {name}", True
    try:
        start, end = float(row.text(start_column)), float(row.text(end_column))
    except ValueError:
        yield "a time is not a plain number", True
        return
    if not 0 <= start < end < float("inf"):
        yield "the times are negative, equal or reversed", True
    elif extent := (known or {}).get(name):
        if end > extent.seconds + END_TOLERANCE_SECONDS:
            yield "the event ends after its recording does", True
        if (start + end) / 2 < extent.shots_end:
            yield "the event is among the shots, where it counts as false", False
