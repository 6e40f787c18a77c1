"""Numbers as people write them. A time may be 83.5, 83.5 s, 1:23.5 or 00:01:23,5."""

import re
from dataclasses import replace

from fiveshot.tables.cells import Row

SIDES = {"l": 1, "left": 1, "r": 2, "right": 2}
"""The channels of a stereo recording."""

_CLOCK = re.compile(r"(?:(\d+):)?(\d+):([0-5]?\d(?:[.,]\d*)?)")
_WITH_UNIT = re.compile(r"(.*\d)\s*(ms|s|secs?|seconds?)", re.IGNORECASE)
_NUMERIC = re.compile(r"[+\-\N{MINUS SIGN}]?[.,]?\d[\d.,'\s]*(e[+-]?\d+)?", re.IGNORECASE)


def is_number(cell: str) -> bool:
    return bool(_NUMERIC.fullmatch(cell))


def is_time(cell: str) -> bool:
    with_unit = _WITH_UNIT.fullmatch(cell)
    return is_number(with_unit[1] if with_unit else cell) or bool(_CLOCK.fullmatch(cell))


def seconds(row: Row, column: int, meaning: str, seconds_per_unit: float) -> float:
    cell = row.text(column)
    if clock := _CLOCK.fullmatch(cell):
        hours, minutes, rest = (float(part.replace(",", ".")) for part in clock.groups("0"))
        return round(3600 * hours + 60 * minutes + rest, 9)
    if with_unit := _WITH_UNIT.fullmatch(cell):
        row, column = replace(row, cells=[with_unit[1]]), 0
        seconds_per_unit = 1e-3 if with_unit[2].lower() == "ms" else 1
    value = row.number(column, meaning)
    return value if seconds_per_unit == 1 else round(value * seconds_per_unit, 9)
