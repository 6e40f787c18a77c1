"""Tables with no header, such as Audacity's labels, given the header that their cells imply."""

import re
from collections.abc import Sequence
from dataclasses import replace

from fiveshot.tables.cells import Row
from fiveshot.tables.names import is_sound_file
from fiveshot.tables.quantities import is_number, is_time

AUDACITY_FREQUENCY_LINE = "\\"


def first_bare_row(top: Sequence[list[str]]) -> int | None:
    """A title may come first, but not an unknown header: there is no telling what that says."""
    first = next((at for at, cells in enumerate(top) if any(cells[1:])), None)
    if first is None:
        return None
    cells = top[first][1:] if is_sound_file(top[first][0]) else top[first]
    # One bad cell in the first row is for the reader to name.
    timed = [row for row in top[first:] if sum(map(is_time, row[:3])) >= 2]
    return first if timed and any(map(is_time, cells[:2])) else None


def with_header(rows: list[Row]) -> tuple[list[str], list[Row]]:
    if any(row.text(0) == AUDACITY_FREQUENCY_LINE for row in rows):
        return ["start", "end", "label", "low (Hz)", "high (Hz)"], _with_frequencies(rows)
    if rows and is_sound_file(rows[0].text(0)):
        return ["file", "start", "end", "label"], rows
    if _are_sonic_visualiser_regions(rows):
        return ["start", "value", "duration", "label"], rows
    if all(is_number(row.text(2)) and is_number(row.text(3)) for row in rows) and all(
        row.number(2, "frequency") < row.number(3, "frequency") > 1 for row in rows
    ):
        return ["start", "end", "low", "high", "label"], rows
    return ["start", "end", "label"], rows


def _are_sonic_visualiser_regions(rows: list[Row]) -> bool:
    """It writes times, and nothing else, to nine places."""
    return all(re.fullmatch(r"\d+\.\d{9}", row.text(at)) for row in rows for at in (0, 2))


def _with_frequencies(rows: list[Row]) -> list[Row]:
    joined: list[Row] = []
    for row in rows:
        if joined and row.text(0) == AUDACITY_FREQUENCY_LINE:
            joined[-1] = replace(joined[-1], cells=[*joined[-1].cells[:3], *row.cells[1:3]])
        else:
            joined.append(replace(row, cells=[row.text(column) for column in range(3)]))
    return joined
