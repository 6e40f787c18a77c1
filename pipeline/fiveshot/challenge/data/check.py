"""Checks sets of recordings before any long work starts, and reports every problem at once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from fiveshot.audio.file import AudioFile
from fiveshot.challenge.data.annotations import read_shots, read_target
from fiveshot.core.errors import InputError
from fiveshot.core.recording import Recording

Summary: TypeAlias = dict[str, dict[str, float]]
"""Each subset's files, minutes and events."""


def summarise(recordings: Iterable[tuple[str, float, int]]) -> Summary:
    """From each recording's subset, length in seconds, and number of events."""
    found: Summary = defaultdict(lambda: {"files": 0, "minutes": 0, "events": 0})
    for subset, seconds, events in recordings:
        found[subset]["files"] += 1
        found[subset]["minutes"] = round(found[subset]["minutes"] + seconds / 60, 3)
        found[subset]["events"] += events
    return dict(found)


def check_recordings(recordings: Sequence[Recording], shots: int) -> Summary:
    """What a set to be searched holds. None of it may be left out, so any fault is an error."""
    found, problems = [], []
    for recording in recordings:
        seconds = float("inf")
        try:
            with AudioFile(recording.audio) as audio:
                seconds = audio.seconds
        except InputError as error:
            problems.append(str(error))
        try:
            read_shots(recording.table, shots).check_within(recording.audio.name, seconds)
            found.append((recording.subset, seconds, len(read_target(recording.table).positives)))
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError("\n".join(problems))
    return summarise(found)
