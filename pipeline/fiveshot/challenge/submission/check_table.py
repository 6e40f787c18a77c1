"""Checks a prediction table against the letter of the challenge's rules."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from fiveshot.audio.file import AudioFile
from fiveshot.challenge.data.annotations import read_shots
from fiveshot.core.errors import InputError
from fiveshot.core.limits import END_TOLERANCE_SECONDS
from fiveshot.core.recording import Recording

HEADER = ["Audiofilename", "Starttime", "Endtime"]
_PLAIN_NUMBER = re.compile(r" *[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)? *", re.ASCII | re.IGNORECASE)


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


def check_table(path: Path, content: bytes, known: dict[str, Extent] | None) -> Iterator[Problem]:
    """One problem for each kind of fault, naming its first line and how many more there are."""
    (_, header), *rows = _rows(path, content) or [(1, [])]
    if header != HEADER:
        found = f"not {','.join(header)[:80]}" if header else "but the file is empty"
        yield Problem(f"{path}, line 1: the header must be exactly {','.join(HEADER)}, {found}")
        return
    faults: dict[tuple[str, bool], list[int]] = defaultdict(list)
    last_onsets: dict[str, float] = {}
    for line, cells in rows:
        for fault in _row_faults(cells, known, last_onsets):
            faults[fault].append(line)
    for (cause, is_fatal), lines in faults.items():
        more = f" (and {len(lines) - 1} more)" if len(lines) > 1 else ""
        yield Problem(f"{path}, line {lines[0]}: {cause}{more}", is_fatal)
    if missing := sorted((known or {}).keys() - {cells[0] for _, cells in rows}):
        yield Problem(f"{path}: no predictions for {', '.join(missing)}", is_fatal=False)


def decoded(path: Path, content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text, which the challenge's scripts need") from None


def _rows(path: Path, content: bytes) -> list[tuple[int, list[str]]]:
    """Each row's line and cells. The project's own reader would mend what the scorer does not."""
    reader = csv.reader(io.StringIO(decoded(path, content), newline=""), strict=True)
    try:
        return [(reader.line_num, cells) for cells in reader if cells[1:] or "".join(cells).strip()]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from None


def _row_faults(
    cells: list[str], known: dict[str, Extent] | None, last_onsets: dict[str, float]
) -> Iterator[tuple[str, bool]]:
    """Each cause, and whether it is fatal. `last_onsets` is brought up to date."""
    if len(cells) != len(HEADER):
        yield f"the row has {len(cells)} cells, not {len(HEADER)}", True
        return
    if not any(cells):
        return
    if cells[1:] == HEADER[1:]:
        yield "the header is repeated, as in tables that were joined", True
        return
    name, *times = cells
    if not re.fullmatch(r"[^\\/\s][^\\/]*\.wav", name):
        yield "the name is not a bare <stem>.wav", True
    elif known is not None and name not in known:
        yield f"the set has no recording {name}", True
    if not all(_PLAIN_NUMBER.fullmatch(time) for time in times):
        yield "a time is not a plain number", True
        return
    start, end = map(float, times)
    if start < last_onsets.get(name, start):
        yield "the rows of a recording are not in onset order", False
    last_onsets[name] = start
    if not 0 <= start < end < float("inf"):
        yield "the times are negative, equal or reversed", True
    elif extent := (known or {}).get(name):
        if end > extent.seconds + END_TOLERANCE_SECONDS:
            yield "the event ends after its recording does", True
        if (start + end) / 2 < extent.shots_end:
            yield "the event is among the shots, where it counts as false", False
