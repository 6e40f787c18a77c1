"""Checks sets of recordings before any long work starts, and reports every problem at once."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from fiveshot.audio.file import AudioFile
from fiveshot.challenge.data.annotations import read_classes, read_shots
from fiveshot.challenge.data.layout import Recording, find_recordings
from fiveshot.core.errors import InputError
from fiveshot.detection.shots import CHALLENGE_SHOTS

Summary = dict[str, dict[str, float]]


def check_recordings(recordings: Sequence[Recording], shots: int | None) -> Summary:
    """What each subset holds. `shots` is None for a training set, which needs none."""
    found: Summary = defaultdict(lambda: {"files": 0, "minutes": 0, "events": 0})
    problems: list[str] = []
    for recording in recordings:
        subset, seconds = found[recording.subset], float("inf")
        subset["files"] += 1
        try:
            with AudioFile(recording.audio) as audio:
                seconds = audio.seconds
            subset["minutes"] = round(subset["minutes"] + seconds / 60, 3)
        except InputError as error:
            problems.append(str(error))
        try:
            subset["events"] += _check_table(recording, seconds, shots)
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError("\n".join(problems))
    return dict(found)


def check_sets(folders: dict[str, Path]) -> dict[str, Summary]:
    found, problems = {}, []
    for split, folder in folders.items():
        try:
            shots = None if split == "training" else CHALLENGE_SHOTS
            found[split] = check_recordings(find_recordings(folder), shots)
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError("\n".join(problems))
    return found


def _check_table(recording: Recording, seconds: float, shots: int | None) -> int:
    if shots is not None:
        read_shots(recording.table, shots).check_within(recording.audio.name, seconds)
    starts = [s for c in read_classes(recording.table).values() for s in c.positives[:, 0]]
    if shots is None and max(starts, default=0) >= seconds:
        raise InputError(
            f"{recording.table}: the event at {max(starts):g} s is past the end of"
            f" {recording.audio.name}, which lasts {seconds:g} s"
        )
    return len(starts)
