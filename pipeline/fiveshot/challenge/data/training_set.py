"""Reads a training set. An odd row or an unusable recording is left out, and named."""

from dataclasses import dataclass, replace
from pathlib import Path

from fiveshot.audio.file import AudioFile
from fiveshot.challenge.data.annotations import class_columns, classes_of, row_fault
from fiveshot.challenge.data.layout import find_recordings
from fiveshot.core.errors import InputError
from fiveshot.core.labelled import LabelledRecording
from fiveshot.core.recording import Recording
from fiveshot.tables.plain import read_table


@dataclass(frozen=True)
class TrainingSet:
    recordings: list[LabelledRecording]
    seconds: dict[str, float]
    """Each recording's length, by its key."""
    left_out: list[str]
    """One line for each row or recording, with the cause."""


def read_training_set(folder: Path) -> TrainingSet:
    found = TrainingSet([], {}, [])
    for recording in find_recordings(folder):
        try:
            with AudioFile(recording.audio) as audio:
                seconds = audio.seconds
            labelled, odd_rows = _labelled(recording, seconds)
        except InputError as error:
            found.left_out.append(f"{error}; the recording is left out of training")
            continue
        found.recordings.append(labelled)
        found.seconds[recording.key] = seconds
        found.left_out.extend(f"{fault}; the row is left out of training" for fault in odd_rows)
    if not found.recordings:
        raise InputError("\n".join([*found.left_out, f"{folder}: no recording is usable"]))
    return found


def _labelled(recording: Recording, seconds: float) -> tuple[LabelledRecording, list[str]]:
    faults: list[str] = []
    table = read_table(recording.table, overlong=faults)
    columns, rows = class_columns(table), []
    for row in table.rows:
        if fault := row_fault(table, row, columns):
            faults.append(fault)
        elif row.interval(table.start, table.end)[0] >= seconds:
            faults.append(row.problem(f"it starts after the audio ends, at {seconds:g} s"))
        else:
            rows.append(row)
    classes = classes_of(replace(table, rows=rows), columns)
    return LabelledRecording(recording.subset, recording.stem, recording.audio, classes), faults
