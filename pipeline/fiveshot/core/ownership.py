"""Tells fiveshot's own outputs from people's work, so that only the first are ever replaced.

A hidden file beside a command's result lists a hash of everything that was written with it.
"""

import hashlib
import json
import os
import threading
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from fiveshot.core.errors import InputError
from fiveshot.core.outputs import check_writable, write_bytes

RECORD_NAME = ".fiveshot-written"


class _Entry(NamedTuple):
    result: str
    sha256: str
    recipe: str


class OwnFiles:
    """The outputs that go with one result. With `force`, other files are replaced too."""

    def __init__(self, result: Path, *, force: bool = False) -> None:
        self._folder, self._result, self._force = result.parent.resolve(), result.name, force
        self._entries: dict[str, set[_Entry]] = defaultdict(set)
        self._appending = threading.Lock()
        with suppress(FileNotFoundError, NotADirectoryError):
            for line in (self._folder / RECORD_NAME).read_bytes().splitlines():
                # A line that a kill cut off stands for a file that was never written.
                with suppress(ValueError, TypeError):
                    name, *entry = json.loads(line)
                    self._entries[name].add(_Entry(*entry))

    def check(self, outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
        """Refuse, before the work starts, any output that could not be written after it."""
        check_writable(outputs := list(outputs), inputs)
        for path in outputs:
            self._refuse_if_kept(path)

    def may_replace(self, path: Path) -> bool:
        is_blank = not path.exists() or path.stat().st_size == 0
        return self._force or is_blank or bool(self._entries_of(path))

    def is_current(self, path: Path, recipe: str) -> bool:
        """Whether the file is there, as it was written from this recipe."""
        return any(entry.recipe == recipe for entry in self._entries_of(path))

    def write(self, path: Path, content: bytes, recipe: str = "") -> None:
        """`recipe` stands for all that a costly file is made from."""
        self._refuse_if_kept(path)
        name, entry = self._name(path), _Entry(self._result, _sha256(content), recipe)
        with self._appending:
            if entry not in self._entries[name]:
                self._folder.mkdir(parents=True, exist_ok=True)
                with (self._folder / RECORD_NAME).open("a", encoding="ascii") as record:
                    record.write(f"\n{json.dumps([name, *entry])}")
                self._entries[name].add(entry)
        write_bytes(path, content)

    def remove_stale(self, folder: Path, suffix: str, current: Iterable[Path]) -> None:
        """Delete what earlier runs for this result left below the folder, unless it was edited."""
        kept, folder = set(map(self._name, current)), folder.resolve()
        for name in [name for name in self._entries if name.endswith(suffix) and name not in kept]:
            path = Path(os.path.normpath(self._folder / name))
            if path.is_relative_to(folder) and any(
                entry.result == self._result for entry in self._entries_of(path)
            ):
                path.unlink()

    def _name(self, path: Path) -> str:
        return os.path.relpath(path.parent.resolve() / path.name, self._folder)

    def _entries_of(self, path: Path) -> list[_Entry]:
        """Those that match the file as it is now."""
        if not (entries := self._entries.get(self._name(path))) or not path.is_file():
            return []
        sha256 = _sha256(path.read_bytes())
        return [entry for entry in entries if entry.sha256 == sha256]

    def _refuse_if_kept(self, path: Path) -> None:
        if not self.may_replace(path):
            was_ours = bool(self._entries.get(self._name(path)))
            cause = "was edited since fiveshot wrote it" if was_ours else "already exists"
            raise InputError(f"{path}: {cause}; choose another name, or replace it with --force")


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
