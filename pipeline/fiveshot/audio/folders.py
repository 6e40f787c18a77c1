"""Every file below a folder that could be a recording: to be read, or named with a reason."""

import os
import re
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from fiveshot.audio.reading.kinds import (
    NOT_SOUND,
    OPENING_BYTES,
    READABLE,
    SOUND_OPENING,
    TEXT_OPENING,
    advice_for,
)
from fiveshot.core.errors import InputError

# Kept by operating systems on cards and disks.
SYSTEM_NAMES = ("__MACOSX", "System Volume Information", "$RECYCLE.BIN", "lost+found", "@eaDir")
# AppleDouble twins, and outputs that are still being written.
_LEFTOVER = re.compile(r"\._|\.\d+\.partial\.")


@dataclass(frozen=True)
class Listing:
    """Paths are from the folder, and in order."""

    recordings: list[Path] = field(default_factory=list)
    skipped: dict[Path, str] = field(default_factory=dict)


def find_audio(folder: Path) -> Listing:
    """Linked folders are followed, each once. Hidden folders are not entered."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    recordings, skipped = [], {}
    # A link to a folder above would bring in all of the archive's neighbours.
    visited = {_identity(parent) for parent in folder.resolve().parents}
    waiting = deque([Path()])
    while waiting:
        below = waiting.popleft()
        try:
            entries = _entries_once(folder / below, visited)
        except OSError as error:
            if below == Path():
                raise InputError(f"{folder}: cannot be listed: {error.strerror}") from None
            skipped[below] = f"the folder cannot be listed: {error.strerror}"
            continue
        for entry in entries:
            try:
                if not _is_folder(entry):
                    if _is_recording(entry):
                        recordings.append(below / entry.name)
                elif not entry.name.startswith((".", *SYSTEM_NAMES)):
                    # Links come last, so that a folder keeps its own name.
                    add = waiting.append if entry.is_symlink() else waiting.appendleft
                    add(below / entry.name)
            except InputError as reason:
                skipped[below / entry.name] = str(reason)
            except OSError as error:
                skipped[below / entry.name] = f"cannot be read: {error.strerror}"
    return Listing(sorted(recordings), dict(sorted(skipped.items())))


def _identity(path: Path) -> str:
    return os.path.normcase(os.path.realpath(path))


def _entries_once(folder: Path, visited: set[str]) -> list[os.DirEntry[str]]:
    if (identity := _identity(folder)) in visited:
        return []
    visited.add(identity)
    with os.scandir(folder) as entries:
        return sorted(entries, key=lambda entry: entry.name)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False


def _is_recording(entry: os.DirEntry[str]) -> bool:
    """Raises, with the reason, for what could be one but cannot be read."""
    suffix = os.path.splitext(entry.name)[1].lower()  # noqa: PTH122 (a Path each is slow)
    if entry.name.startswith("."):
        if suffix in READABLE and not _LEFTOVER.match(entry.name):
            raise InputError("a hidden file; rename it to have it searched")
        return False
    if suffix in NOT_SOUND:
        return False
    if entry.is_symlink() and not os.path.exists(entry):  # noqa: PTH110
        raise InputError("a link that leads nowhere")
    if not entry.is_file():
        raise InputError("a pipe or a device, not a file")
    if suffix in READABLE:
        return True
    with Path(entry).open("rb") as file:
        opening = file.read(OPENING_BYTES)
    advice = advice_for(entry.name)
    if SOUND_OPENING.match(opening) and suffix != ".w4v":
        return True
    if advice or not TEXT_OPENING.fullmatch(opening):
        raise InputError(advice or "not in a known audio format")
    return False
