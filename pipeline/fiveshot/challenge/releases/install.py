"""Makes a folder hold a release's sets, from what is there already and from what is published."""

import hashlib
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from zipfile import is_zipfile

from rich.filesize import decimal

from fiveshot.challenge.data.layout import SET_FOLDERS, find_set
from fiveshot.challenge.releases import unpacking
from fiveshot.challenge.releases.archives import Archive, Part, Release
from fiveshot.challenge.releases.transfer import Transfer, Unavailable
from fiveshot.core.errors import InputError


@dataclass(frozen=True)
class _Source:
    """An archive that is in the folder already, or else can be downloaded to it."""

    archive: Archive
    path: Path
    transfer: Transfer | None = None
    total_bytes: int = 0

    @property
    def needed_bytes(self) -> int:
        """For the rest of the download, and then for its contents, which are no smaller."""
        if self.transfer:
            return max(0, 2 * self.total_bytes - self.transfer.received_bytes)
        return unpacking.unpacked_bytes(self.path)


@dataclass(frozen=True)
class _Task:
    part: Part
    audio: list[_Source]
    tables: _Source | Unavailable | None

    @property
    def sources(self) -> list[_Source]:
        return self.audio + ([self.tables] if isinstance(self.tables, _Source) else [])


def install(release: Release, folder: Path, host: str | None) -> None:
    """Without a `host`, nothing is downloaded. The evaluation set may come in a later call."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.rmtree(folder / ".unpacking", ignore_errors=True)
    tasks, development = [], release.development
    has_archives = all(archive.find_in(folder) for archive in development.audio)
    if not find_set(folder, "validation") or (has_archives and not find_set(folder, "training")):
        tasks.append(_task(development, folder, host))
    if not find_set(folder, "evaluation"):
        try:
            tasks.append(_task(release.evaluation, folder, host))
        except Unavailable as cause:
            if host or any(archive.find_in(folder) for archive in release.evaluation.audio):
                _warn(f"going on without the evaluation set: {cause}")
    _check_disk(folder, sum(source.needed_bytes for task in tasks for source in task.sources))
    for task in tasks:
        for source in task.sources:
            _obtain(source)
        _unpack(task, folder)


def _task(part: Part, folder: Path, host: str | None) -> _Task:
    audio = [_source(archive, folder, host) for archive in part.audio]
    try:
        return _Task(part, audio, _source(part.tables, folder, host) if part.tables else None)
    except Unavailable as cause:
        return _Task(part, audio, cause)


def _source(archive: Archive, folder: Path, host: str | None) -> _Source:
    if path := archive.find_in(folder):
        return _Source(archive, path)
    path = folder / archive.name
    if not host:
        raise Unavailable(f"{path} is missing")
    transfer = Transfer(archive.url(host), _partial(path))
    try:
        return _Source(archive, path, transfer, transfer.total_bytes())
    except Unavailable as cause:
        raise Unavailable(f"{cause}; you can also put the file at {path}") from None


def _obtain(source: _Source) -> None:
    path, md5 = source.path, source.archive.md5
    if not source.transfer:
        if md5 and _md5(path) != md5:
            _warn(f"{path} is used as it is, though its MD5 is not the published {md5}")
        return
    size = f", {decimal(source.total_bytes)}" if source.total_bytes else ""
    print(f"Downloading {path.name}{size}", file=sys.stderr)
    source.transfer.complete(path.name)
    if not is_zipfile(partial := _partial(path)):
        partial.unlink()
        raise InputError(f"{path.name}: what the server sent is not a zip file; try again")
    if md5 and _md5(partial) != md5:
        kept = partial.replace(path.with_name(f"{path.name}.unverified"))
        raise InputError(
            f"{kept}: its MD5 is not {md5}; try again, or rename it {path.name} to use it as it is"
        )
    partial.replace(path)


def _unpack(task: _Task, folder: Path) -> None:
    _check_disk(folder, sum(unpacking.unpacked_bytes(source.path) for source in task.sources))
    missing = [split for split in task.part.splits if not find_set(folder, split)]
    staging = folder / ".unpacking"
    try:
        for source in task.audio:
            unpacking.unpack_recordings(source.path, task.part.splits, staging)
        if isinstance(task.tables, _Source):
            unpacking.unpack_tables(task.tables.path, staging)
        elif task.tables and unpacking.lacks_tables(staging):
            raise InputError(f"the annotations are missing: {task.tables}")
        if not (staging / SET_FOLDERS[task.part.splits[-1]]).is_dir():
            names = ", ".join(str(source.path) for source in task.audio)
            raise InputError(f"{names}: no recordings of a {SET_FOLDERS[task.part.splits[-1]]}")
        for name in (SET_FOLDERS[split] for split in missing):
            if (staging / name).is_dir():
                (staging / name).rename(folder / name)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _check_disk(folder: Path, needed_bytes: int) -> None:
    if needed_bytes > (free := shutil.disk_usage(folder).free):
        raise InputError(
            f"{folder}: the data needs at least {decimal(needed_bytes)}, but {decimal(free)} is"
            " free; make room, or make this folder a link to a larger disk"
        )


def _partial(path: Path) -> Path:
    return path.with_name(f".{path.name}.part")


def _md5(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "md5").hexdigest()


def _warn(line: str) -> None:
    print(f"warning: {line}", file=sys.stderr)
