"""Labels and file names, which people type in many ways and spreadsheets take for formulas."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize

# A quotation mark could hide a formula, or swallow the cells after it.
_FORMULA = r"""['\s]*[=+\-@"]"""
_MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "--", "\u2013"})
_UNSEEN = re.compile("\x1b\\[[\\d;]*m|[\0\xad\u200b\u200e\u200f\u2060\ufeff]")
_SOUND_FILE = re.compile(
    r"\.(wav|wave|w64|w4v|wac|bwf|rf64|flac|mp[234]|m4[ab]|aac|og[ga]|opus|aif[fc]?|au|snd|caf|wma"
    r"|wv|amr|3gp|webm|mk[av]|mov)$",
    re.IGNORECASE,
)


@lru_cache(maxsize=2**16)
def key(name: str) -> str:
    """The same for every way of typing one name."""
    return " ".join(normalize("NFKC", visible(legible(name))).casefold().split()).rstrip(".")


def visible(text: str) -> str:
    """Without what pasting and other systems add unseen, and with each accent as one letter."""
    if text.isascii() and text.isprintable():
        return text
    return normalize("NFC", _UNSEEN.sub("", text)).replace("\N{NO-BREAK SPACE}", " ").strip()


def legible(name: str) -> str:
    """A file name whose bytes are not UTF-8, as the Latin-1 that it most likely is."""
    return re.sub("[\udc80-\udcff]", lambda byte: chr(ord(byte[0]) - 0xDC00), name)


def is_missing(cell: str) -> bool:
    return cell.casefold() in _MISSING


def is_sound_file(name: str) -> bool:
    return bool(_SOUND_FILE.search(name))


def sound_stem(name: str) -> str:
    """Only a sound file's ending is dropped, since `2025.04.12` may be a whole name."""
    return _SOUND_FILE.sub("", name)


def stem_keys(recordings: Iterable[Path]) -> set[str]:
    """By these, a column that names recordings is known under any heading."""
    return {key(path.stem) for path in recordings}


def as_cell(text: str) -> str:
    """Spreadsheets run a cell that starts like a formula, unless it starts with an apostrophe."""
    return f"'{text}" if re.match(_FORMULA, text) else text


def from_cell(cell: str) -> str:
    """The text that `as_cell` was given, or nothing where the cell says that it has no value."""
    if is_missing(cell):
        return ""
    return cell[1:] if cell[0] == "'" and re.match(_FORMULA, cell[1:]) else cell
