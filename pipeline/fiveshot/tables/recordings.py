"""Which recording a table means by a name. Tables travel, so their folders are only evidence."""

import filecmp
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from fiveshot.core.errors import InputError
from fiveshot.tables.names import is_sound_file, key, sound_stem

Ending: TypeAlias = tuple[str, ...]
"""A file's stem, then its folders from the innermost out."""


def parts(name: str) -> list[str]:
    """The folders and the file name, from Windows or elsewhere."""
    return [part for part in re.split(r"[\\/]", name) if part not in ("", ".", "..")] or [""]


def absolute(path: Path) -> Path:
    """Unlike `resolve`, this keeps the name by which a linked recording is known."""
    return Path(os.path.normpath(path.absolute()))


class Recordings:
    """Finds names among known recordings, in a time that does not grow with their number."""

    def __init__(
        self, paths: Iterable[Path], roots: Sequence[Path] = (), preferred: Path | None = None
    ) -> None:
        """Where several fit a name equally, `preferred` wins, then one directly below a root."""
        self._roots, self._preferred = roots, preferred
        self._by_ending: dict[Ending, list[Path]] = defaultdict(list)
        self._folders: set[tuple[int, str]] = set()
        for path in dict.fromkeys(paths):
            ending = _ending(str(path))
            self._folders.update(enumerate(ending))
            for depth in range(len(ending)):
                self._by_ending[ending[: depth + 1]].append(path)

    def named(self, names: Iterable[str], table: Path | None, origin: str) -> dict[str, Path]:
        """The recording for each of one table's names that means any."""
        endings = {name: _ending(name) for name in sorted(names) if name}
        folders = {step for ending in endings.values() for step in enumerate(ending)}
        claims: dict[Path, dict[str, int]] = defaultdict(dict)
        for name, ending in endings.items():
            depth, alike = self._alike(ending)
            if depth == len(ending):
                alike = self._nearest(name, alike, table)
            else:
                alike = [path for path in alike if not self._is_apart(name, path, depth, folders)]
            if alike:
                claims[self._only(name, alike, origin)][name] = depth
        return {
            name: path
            for path, depths in claims.items()
            for name in _best_claims(path, depths, endings, origin)
        }

    def namesake(self, table: Path) -> Path | None:
        """The recording that a table is named after: `a.wav` for `a.Table.1.selections.txt`."""
        for stem in stems_in(table):
            name = str(absolute(table).with_name(stem))
            depth, alike = self._alike(ending := _ending(name))
            if len(alike) == 1 and (depth, *ending[depth : depth + 1]) in self._folders:
                # The table is filed under one site, and the recording under another.
                return None
            if alike:
                return self._only(stem, self._nearest(stem, alike, None), str(table))
        return None

    def _alike(self, ending: Ending) -> tuple[int, list[Path]]:
        """The recordings that share most of this ending, and how much of it that is."""
        for depth in range(len(ending), 0, -1):
            if alike := self._by_ending.get(ending[:depth]):
                return depth, alike
        return 0, []

    def _nearest(self, name: str, alike: list[Path], table: Path | None) -> list[Path]:
        """Of recordings that fit all of a name, those that it most likely starts from."""
        beside = absolute(table.parent.joinpath(*parts(name))) if table else None
        if beside and (found := self._by_ending.get(_ending(str(beside)))):
            return found
        rooted = [
            path
            for root in self._roots
            for path in self._by_ending.get(_ending(str(root.joinpath(*parts(name)))), [])
        ]
        if self._preferred and self._preferred in alike:
            alike = [self._preferred]
        elif rooted:
            return rooted
        return [path for path in alike if path in rooted or not _is_another(beside, path)]

    def _is_apart(self, name: str, path: Path, depth: int, listed: set[tuple[int, str]]) -> bool:
        """Whether a name whose folders differ is another recording's, and not a moved one's."""
        theirs, ours = _ending(name)[depth], _ending(str(path))[depth : depth + 1]
        if (depth, theirs) in self._folders or (depth, *ours) in listed:
            return True
        sibling = Path(*path.parts[: -depth - 1], *parts(name)[-depth - 1 :])
        return _is_another(Path(name), path) or _is_another(sibling, path)

    def _only(self, name: str, alike: list[Path], origin: str) -> Path:
        if len(alike) > 1:
            alike = [path for path in alike if _is_file_name(name, path)] or alike
            alike = [path for path in alike if path.name == parts(name)[-1]] or alike
        if any(path.resolve() != alike[0].resolve() for path in alike[1:]):
            raise InputError(
                f"{origin}: {name} could be {alike[0]} or {alike[1]}; write its folder before it,"
                " or name the column of folders with --column folder=HEADING"
            )
        return alike[0]


def stems_in(table: Path) -> list[str]:
    """What a table may be named after, longest first. `rec_2.csv` is not named after `rec`."""
    cuts = re.finditer(r"(?<=.)(\.|[_ -](?=[^\W\d]))", table.name)
    stems = [table.name[: cut.start()] for cut in cuts]
    return [stem for stem in reversed(stems) if stem.strip(".")]


def _best_claims(
    path: Path, depths: dict[str, int], endings: dict[str, Ending], origin: str
) -> list[str]:
    """Of the names that could be this recording, those that are."""
    deepest = max(depths.values())
    # A name that says less, such as the bare one, does not contradict a fuller one.
    names = [name for name, depth in depths.items() if depth in (deepest, len(endings[name]))]
    if any(_is_file_name(name, path) for name in names):
        names = [name for name in names if _is_file_name(name, path) or not is_sound_file(name)]
    fullest = max(names, key=lambda name: len(endings[name]))
    for name in names:
        if endings[fullest][: len(endings[name])] != endings[name]:
            raise InputError(
                f"{origin}: both {fullest} and {name} could be {path}; keep the recording in a"
                " folder named as in the table or, if they are one, give --column folder=none"
            )
    return names


def _is_another(named: Path | None, path: Path) -> bool:
    """Whether that file is there and is no copy. One in another format may have been converted."""
    with suppress(OSError, ValueError):
        if named and named.suffix == path.suffix and named.is_file() and not named.samefile(path):
            return not filecmp.cmp(named, path, shallow=False)
    return False


def _ending(name: str) -> Ending:
    *folders, file = map(key, parts(name))
    return sound_stem(file), *reversed(folders)


def _is_file_name(name: str, path: Path) -> bool:
    return key(parts(name)[-1]) == key(path.name)
