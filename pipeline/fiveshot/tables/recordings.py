"""Which recording a table means by a name. Tables travel, so their folders are only evidence."""

import filecmp
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from fiveshot.core.errors import InputError
from fiveshot.tables.names import key, sound_stem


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
        self._by_ending: dict[tuple[str, ...], list[Path]] = defaultdict(list)
        self._folders: set[str] = set()
        for path in dict.fromkeys(paths):
            ending = _ending(str(path))
            self._folders.update(ending[1:2])
            for depth in range(len(ending)):
                self._by_ending[ending[: depth + 1]].append(path)

    def named(self, names: Iterable[str], table: Path | None, origin: str) -> dict[str, Path]:
        """The recording for each of one table's names that means any."""
        endings = {name: _ending(name) for name in names if name}
        folders = {folder for ending in endings.values() for folder in ending[1:2]}
        claims: dict[Path, dict[str, int]] = defaultdict(dict)
        for name, ending in endings.items():
            depth, alike = self._alike(ending)
            if depth == 1 and len(ending) > 1:
                alike = [path for path in alike if not self._is_elsewhere(name, path, folders)]
            if alike:
                claims[self._choose(name, alike, table, origin)][name] = depth
        found = {}
        for path, depths in claims.items():
            deepest = max(depths.values())
            # A name that says less, such as the bare one, does not contradict a fuller one.
            fitting = [n for n, depth in depths.items() if depth in (deepest, len(endings[n]))]
            exact = [name for name in fitting if _is_file_name(name, path)]
            suffixed = [name for name in fitting if sound_stem(name) != name]
            fitting = [
                name for name in fitting if not exact or name in exact or name not in suffixed
            ]
            fullest = max(fitting, key=lambda name: len(endings[name]))
            for name in fitting:
                if endings[fullest][: len(endings[name])] != endings[name]:
                    raise InputError(
                        f"{origin}: both {fullest} and {name} could be {path}; keep the recording"
                        " in a folder named as in the table or, if they are one, give"
                        " --column folder=none"
                    )
            found |= dict.fromkeys(fitting, path)
        return found

    def namesake(self, table: Path) -> Path | None:
        """The recording that a table is named after: `a.wav` for `a.Table.1.selections.txt`."""
        cuts = [cut.start() for cut in re.finditer(r"\.|[_ -](?=[^\W\d])", table.name)]
        for cut in reversed(cuts):
            name = str(absolute(table).with_name(table.name[:cut] or table.name))
            depth, alike = self._alike(_ending(name))
            if depth == 1 and len(alike) == 1 and self._is_elsewhere_than(table, alike[0]):
                return None
            if alike:
                return self._choose(table.name[:cut], alike, table, str(table))
        return None

    def _is_elsewhere_than(self, table: Path, path: Path) -> bool:
        """Whether the table is filed under one site, and the recording under another."""
        folder = absolute(table).parent.name
        return key(folder) in self._folders and (path.parent.parent / folder).is_dir()

    def _alike(self, ending: tuple[str, ...]) -> tuple[int, list[Path]]:
        """The recordings that share most of this ending, and how much of it that is."""
        for depth in range(len(ending), 0, -1):
            if alike := self._by_ending.get(ending[:depth]):
                return depth, alike
        return 0, []

    def _is_elsewhere(self, name: str, path: Path, table_folders: set[str]) -> bool:
        """Whether a file in a folder of another name is another recording, and not a moved one."""
        folder, file = parts(name)[-2:]
        if key(folder) in self._folders or key(path.parent.name) in table_folders:
            return True
        others = (Path(name), path.parent.parent / folder / file)
        return any(
            os.path.isfile(other)  # noqa: PTH113 (a name that is too long is no error here)
            and other.suffix == path.suffix
            and path.is_file()
            and not filecmp.cmp(other, path, shallow=False)
            for other in others
        )

    def _choose(self, name: str, alike: list[Path], table: Path | None, origin: str) -> Path:
        if len(alike) == 1:
            return alike[0]
        alike = [path for path in alike if _is_file_name(name, path)] or alike
        depth = len(parts(name))
        beside = absolute(table).parent if table else None
        for is_meant in (
            lambda path: path.parents[depth - 1 : depth] == (beside,),
            lambda path: path == self._preferred,
            lambda path: any(root in self._roots for root in path.parents[depth - 1 : depth]),
            lambda path: path.parts[-depth:] == tuple(parts(name)),
        ):
            alike = list(filter(is_meant, alike)) or alike
        if len({path.resolve() for path in alike}) > 1:
            raise InputError(
                f"{origin}: {name} could be {alike[0]} or {alike[1]}; write its folder before it,"
                " or name the column of folders with --column folder=HEADING"
            )
        return alike[0]


def _ending(name: str) -> tuple[str, ...]:
    """The stem, then its folders from the innermost out."""
    *folders, file = map(key, parts(name))
    return sound_stem(file), *reversed(folders)


def _is_file_name(name: str, path: Path) -> bool:
    return key(parts(name)[-1]) == key(path.name)
