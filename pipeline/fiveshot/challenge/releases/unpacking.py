"""Lays archives out as <SET>/<SUBSET>/<name>, whatever their own top folders are."""

import shutil
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from fiveshot.challenge.data.layout import AUDIO_SUFFIXES, SET_FOLDERS, is_visible
from fiveshot.core.errors import InputError
from fiveshot.core.progress import progress


@dataclass(frozen=True)
class _Member:
    entry: ZipInfo
    split: str | None
    subset: str | None
    name: PurePosixPath


def unpacked_bytes(path: Path) -> int:
    with _opened(path) as archive:
        return sum(entry.file_size for entry in archive.infolist())


def unpack_recordings(path: Path, splits: Sequence[str], folder: Path) -> None:
    """Audio and tables. With one split, members need not name it."""
    with _opened(path) as archive:
        members = list(_members(archive))
        with progress(f"Unpacking {path.name}", sum(m.entry.file_size for m in members)) as advance:
            for member in members:
                split = splits[0] if len(splits) == 1 else member.split
                # A table outside any subset is a list of classes, or the like.
                is_stray = not member.subset and member.name.suffix == ".csv"
                if split and split in splits and not is_stray:
                    subset = folder / SET_FOLDERS[split] / (member.subset or path.stem)
                    _extract(archive, member.entry, subset / member.name)
                advance(member.entry.file_size)


def unpack_tables(path: Path, folder: Path) -> None:
    """Put a table beside each recording in `folder` that the archive has one for."""
    with _opened(path) as archive:
        by_stem = defaultdict(list)
        for member in _members(archive):
            if member.name.suffix == ".csv":
                by_stem[member.name.stem].append(member)
        for audio in _audio_in(folder):
            set_name, subset = audio.parts[-3], audio.parts[-2].casefold()
            alike = [m for m in by_stem[audio.stem] if set_name == SET_FOLDERS.get(m.split or "")]
            alike = alike or [member for member in by_stem[audio.stem] if not member.split]
            # One name may be in two subsets, with other rows.
            if len(alike) > 1:
                alike = [m for m in alike if (m.subset or "").casefold() == subset]
            if alike:
                _extract(archive, alike[0].entry, audio.with_suffix(".csv"))


def lacks_tables(folder: Path) -> bool:
    return not all(audio.with_suffix(".csv").is_file() for audio in _audio_in(folder))


def _audio_in(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*/*/*") if path.suffix.lower() in AUDIO_SUFFIXES]


def _members(archive: ZipFile) -> Iterator[_Member]:
    for entry in archive.infolist():
        path = PurePosixPath(entry.filename.replace("\\", "/").lstrip("/"))
        is_data = path.suffix.lower() in (".csv", *AUDIO_SUFFIXES) and not entry.is_dir()
        if is_data and all(is_visible(Path(part)) for part in path.parts):
            splits = [split for part in path.parent.parts if (split := _split_named(part))]
            subset = None if _split_named(path.parent.name) else path.parent.name or None
            name = PurePosixPath(path.stem + path.suffix.lower())
            yield _Member(entry, splits[-1] if splits else None, subset, name)


def _split_named(folder_name: str) -> str | None:
    names = SET_FOLDERS.items()
    return next(
        (s for s, name in names if folder_name.casefold().startswith(name.casefold())), None
    )


def _extract(archive: ZipFile, entry: ZipInfo, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(entry) as source, path.open("wb") as target:
        shutil.copyfileobj(source, target)


@contextmanager
def _opened(path: Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(path) as archive:
            yield archive
    except (BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{path}: damaged ({error}); delete it to download it again") from None
    except RuntimeError as error:
        raise InputError(f"{path}: {error}; unpack it there with another program") from None
