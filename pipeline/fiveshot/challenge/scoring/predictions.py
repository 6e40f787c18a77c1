"""The challenge's prediction table: `Audiofilename,Starttime,Endtime`, one row for each event."""

import csv
import filecmp
import io
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fiveshot.challenge.data.annotations import NAME_COLUMN, read_target
from fiveshot.challenge.data.layout import AUDIO_SUFFIXES
from fiveshot.core.arrays import Floats, Intervals
from fiveshot.core.errors import InputError
from fiveshot.core.recording import Recording
from fiveshot.tables.cells import Row
from fiveshot.tables.plain import read_table


@dataclass(frozen=True)
class Predictions:
    events: dict[str, Intervals]
    """By recording key, in the order that the official scorer visits them."""
    warnings: list[str]


def render_predictions(results: Sequence[tuple[Recording, Floats]]) -> tuple[bytes, list[str]]:
    """The table of each recording's events, and a warning for each name that two of them share.

    The official format has bare names only. It scores such a name once, in every subset that has
    it, so the first recording's events stand for all.
    """
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([NAME_COLUMN, "Starttime", "Endtime"])
    written: dict[str, Recording] = {}
    warnings = []
    for recording, events in results:
        name = f"{recording.stem}.wav"
        first = written.setdefault(recording.stem, recording)
        if first is not recording:
            if _is_same_audio(first, recording):
                continue
            name = f"{recording.subset}/{name}"
            warnings.append(
                f"{first.key} and {recording.key} are different recordings with one name; the"
                f" second is written as {name}, which the official scorer cannot read"
            )
        writer.writerows([name, f"{start:.6f}", f"{end:.6f}"] for start, end in events[:, :2])
    return text.getvalue().encode(), warnings


def _is_same_audio(first: Recording, second: Recording) -> bool:
    return filecmp.cmp(first.audio, second.audio, shallow=False)


def read_predictions(path: Path, recordings: Sequence[Recording]) -> Predictions:
    table = read_table(path)
    name_column = table.column(NAME_COLUMN, "Filename", "File")
    if name_column is None:
        raise InputError(f"{path}: no {NAME_COLUMN} column; it has {', '.join(table.header)}")
    by_name: dict[str, list[Row]] = defaultdict(list)
    for row in table.rows:
        by_name[row.text(name_column)].append(row)
    warnings = [row.problem("no file name; left out") for row in by_name.pop("", [])]

    def time(row: Row, column: int, meaning: str) -> float:
        return row.number(column, meaning) if row.text(column) else math.nan

    events = {}
    for key, rows in _by_recording(by_name, recordings).items():
        # The official scorer sorts onsets as text, and its order breaks ties in matching.
        rows = sorted(rows, key=lambda row: row.text(table.start).replace(",", "."))
        times = [(time(r, table.start, "start time"), time(r, table.end, "end time")) for r in rows]
        warnings += [
            row.problem("a blank, negative or reversed time; counted as the official scorer does")
            for row, (start, end) in zip(rows, times, strict=True)
            if not 0 <= start < end
        ]
        events[key] = np.array(times)
    return Predictions(events, warnings)


def _by_recording(
    by_name: dict[str, list[Row]], recordings: Sequence[Recording]
) -> dict[str, list[Row]]:
    """A name with its subset goes to that recording. A bare one goes to each copy not so named."""
    by_stem: dict[str, list[Recording]] = defaultdict(list)
    for recording in recordings:
        by_stem[_folded(recording.stem)].append(recording)
    with_subset: dict[str, list[Row]] = defaultdict(list)
    bare: list[tuple[list[Recording], list[Row]]] = []
    for name, rows in by_name.items():
        *folders, base = re.split(r"[\\/]", name)
        stem = Path(base).stem if Path(base).suffix.lower() in AUDIO_SUFFIXES else base
        alike = by_stem.get(_folded(stem), [])
        copies = [recording for recording in alike if recording.stem == stem] or alike
        if not copies:
            raise InputError(rows[0].problem(f"the reference has no recording {name!r}"))
        named = [copy for copy in copies if folders[-1:] == [copy.subset]]
        if named and len(copies) > 1:
            with_subset[named[0].key] += rows
        else:
            bare.append((copies, rows))
    found = defaultdict(list, with_subset)
    for copies, rows in bare:
        unnamed = [copy for copy in copies if copy.key not in with_subset]
        if not unnamed or not all(_is_copy(unnamed[0], other) for other in unnamed[1:]):
            keys = " or ".join(f"{copy.key}.wav" for copy in copies)
            raise InputError(rows[0].problem(f"the name is ambiguous; write it as {keys}"))
        for copy in unnamed:
            found[copy.key] += rows
    return found


def _is_copy(first: Recording, second: Recording) -> bool:
    """Whether two references describe one recording, as they do if they share their first event."""
    a, b = (read_target(recording.table).positives[:1] for recording in (first, second))
    return a.shape == b.shape and bool(np.allclose(a, b, atol=0.01))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
