"""Raven lists one selection several times: once for each view and channel that shows it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from fiveshot.tables.cells import Row
from fiveshot.tables.mark import Mark
from fiveshot.tables.names import key


def is_raven(header: list[str]) -> bool:
    return any(key(heading).startswith("begin time") for heading in header)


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
