"""Praat's TextGrid, long or short. Both are the same run of numbers and quoted strings."""

import re
from collections.abc import Iterator
from pathlib import Path

from fiveshot.core.errors import InputError
from fiveshot.tables.cells import Row

TIER_HEADER = ["xmin", "xmax", "text"]
# What "To TextGrid (silences)" calls the stretches between sounds.
SILENCE = "silent"
_TOKEN = re.compile(r'"((?:[^"]|"")*+)"|(?<![^\s=])(-?[\d.]+(?:e[+-]?\d+)?)(?!\S)|\n')


def is_textgrid(text: str) -> bool:
    return bool(re.match(r'\s*File type\s*=\s*"ooTextFile', text))


def read_tiers(path: Path, text: str) -> dict[str, list[Row]]:
    """The intervals that have text, for each tier that has any. Points have no length."""
    values = _values(text)

    def take(count: int) -> list[tuple[int, str]]:
        return [next(values) for _ in range(count)]

    tiers: dict[str, list[Row]] = {}
    try:
        for _ in range(int(take(5)[-1][1])):
            kind, name, _, _, count = (value for _, value in take(5))
            for _ in range(int(count)):
                lines, cells = zip(*take(3 if kind == "IntervalTier" else 2), strict=True)
                if kind == "IntervalTier" and cells[2] not in ("", SILENCE):
                    row = Row(f"{path}, line", lines[0], list(cells), frozenset("."))
                    tiers.setdefault(name, []).append(row)
    except (StopIteration, ValueError):
        raise InputError(f"{path}: not a whole TextGrid; save it again as a text file") from None
    return tiers or {"": []}


def _values(text: str) -> Iterator[tuple[int, str]]:
    line = 1
    for token in _TOKEN.finditer(text):
        if token[0] != "\n":
            yield line, token[2] or token[1].replace('""', '"').strip()
        line += token[0].count("\n")
