"""The challenge's folder layout: <SET>/<SUBSET>/<name>.wav beside <name>.csv."""

from collections.abc import Iterable
from pathlib import Path

from fiveshot.core.errors import InputError
from fiveshot.core.recording import Recording

CHALLENGE_SHOTS = 5
AUDIO_SUFFIXES = (".wav", ".flac", ".ogg", ".mp3", ".rf64")
SET_FOLDERS = {
    "training": "Training_Set",
    "validation": "Validation_Set",
    "evaluation": "Evaluation_Set",
}


def is_visible(path: Path) -> bool:
    """False for hidden files, and for what macOS and unfinished writes leave behind."""
    return not path.name.startswith((".", "__MACOSX"))


def input_files(recordings: Iterable[Recording]) -> list[Path]:
    return [path for recording in recordings for path in (recording.audio, recording.table)]


def find_set(root: Path, split: str) -> Path | None:
    """A split's folder, directly below `root` or inside a Development_Set, in any letter case."""
    name = SET_FOLDERS[split].casefold()
    folders = [*sorted(root.glob("*/")), *sorted(root.glob("[Dd]evelopment*/*/"))]
    # The 2022 release calls its evaluation set Evaluation_set_5shots.
    matches = [path for path in folders if path.name.casefold().startswith(name)]
    return matches[0] if matches else None


def find_recordings(folder: Path) -> list[Recording]:
    """Every stem that has audio or a table. A missing partner gets the path it should have."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    subsets = sorted(path for path in folder.iterdir() if path.is_dir() and is_visible(path))
    # A folder without subsets is itself one.
    recordings = [r for subset in subsets for r in _recordings_in(subset)] or _recordings_in(folder)
    if not recordings:
        raise InputError(f"{folder}: no recordings; expected <SUBSET>/<name>.wav and <name>.csv")
    return recordings


def _recordings_in(subset: Path) -> list[Recording]:
    files = sorted(path for path in subset.iterdir() if path.is_file() and is_visible(path))
    tables = {path.stem: path for path in files if path.suffix.lower() == ".csv"}
    # The same recording in two formats is read from the first in AUDIO_SUFFIXES.
    audio = {
        path.stem: path
        for suffix in reversed(AUDIO_SUFFIXES)
        for path in files
        if path.suffix.lower() == suffix
    }
    return [
        Recording(
            subset.absolute().name,
            stem,
            audio.get(stem, subset / f"{stem}.wav"),
            tables.get(stem, subset / f"{stem}.csv"),
        )
        for stem in sorted(tables | audio)
    ]
