"""Raven's own ways: time that runs on across files, and a row for each view of a selection."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from fiveshot.core.errors import InputError
from fiveshot.tables.cells import Row
from fiveshot.tables.mark import Mark
from fiveshot.tables.names import key


def is_named_by_raven(table: Path) -> bool:
    """Raven calls it after its recording: `pond.Table.1.selections.txt`."""
    return bool(re.search(r"(?i)\.table\.\d+\.", table.name))


def refuse_running_times(marks: list[Mark], start_title: str, origin: str) -> None:
    """Raven counts time on across files. Tables that were joined later go back to 0 for each."""
    if not key(start_title).startswith("begin time"):
        return
    starts: dict[str, list[float]] = defaultdict(list)
    for mark in marks:
        starts[mark.recording] += [mark.start] * mark.has_times
    extents = sorted((min(times), max(times)) for times in starts.values() if times)
    if len(extents) > 1 and all(last < first for (_, last), (first, _) in pairwise(extents)):
        raise InputError(
            f"{origin}: covers several recordings, so its times may run on from one to the next;"
            " add Raven's 'File Offset (s)' measurement and save it again or, if they do not, give"
            f" --column 'offset={start_title}'"
        )


def one_per_selection(
    header: list[str], rows: Iterable[tuple[Row, Mark]]
) -> list[tuple[Row, Mark]]:
    """The spectrogram's row has the frequencies. A selection on several channels is on none."""
    headings = [key(heading) for heading in header]
    if "selection" not in headings:
        return list(rows)
    selection = headings.index("selection")
    view = headings.index("view") if "view" in headings else None
    listings = defaultdict(list)
    for row, mark in rows:
        same = row.text(selection), mark.recording, mark.start, mark.end, mark.label
        listings[same].append((row, mark))
    chosen = []
    for listed in listings.values():
        row, mark = max(listed, key=lambda pair: key(pair[0].text(view)).startswith("spec"))
        if any(other.channel != mark.channel for _, other in listed):
            mark = replace(mark, channel=None)
        chosen.append((row, mark))
    return chosen
