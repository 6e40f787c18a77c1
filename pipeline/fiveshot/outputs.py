"""Writing files so that a reader sees all of one or none of it."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fiveshot.errors import InputError


def check_writable(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse, before the work starts, an output that is a folder or one of the inputs."""
    if path.is_dir():
        raise InputError(f"{path}: is a folder; the output must be a file")
    if path.exists() and any(other.exists() and path.samefile(other) for other in inputs):
        raise InputError(f"{path}: is one of the inputs; choose another name for the output")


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


def write_text(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="")


def write_json(path: Path, content: object) -> None:
    write_text(path, json.dumps(content, indent=2, ensure_ascii=False) + "\n")
