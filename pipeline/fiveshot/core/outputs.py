"""Writing files so that a reader sees all of one or none of it."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from fiveshot.core.errors import InputError


def check_writable(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse, before the work starts, an output that is a folder, an input or out of reach."""
    taken, folders = {_identity(path) for path in inputs}, set()
    for path in outputs:
        if path.is_dir():
            raise InputError(f"{path}: is a folder; this output must be a file")
        if _identity(path) in taken:
            raise InputError(f"{path}: is an input or another output; choose another name")
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise InputError(f"{path}: cannot be written: it is read-only, or not a plain file")
        if path.parent not in folders:
            check_folder_writable(path.parent)
        taken.add(_identity(path))
        folders.add(path.parent)


def check_folder_writable(folder: Path) -> None:
    """The folder need not exist yet."""
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    try:
        TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(f"{folder}: cannot be written in: {error.strerror}") from None


def _identity(path: Path) -> object:
    """The same for every name of one file: links, and other letter case where that is allowed."""
    return (path.stat().st_dev, path.stat().st_ino) if path.exists() else os.path.realpath(path)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary name, and move it onto `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}.partial.{path.name}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_json(path: Path, content: object) -> None:
    write_text(path, json.dumps(content, indent=2, ensure_ascii=False) + "\n")
