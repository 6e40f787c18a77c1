"""Says what the data holds, or everything that is wrong with it."""

import os
import sys
from pathlib import Path
from typing import Any

from fiveshot.challenge.data.check import check_recordings, summarise
from fiveshot.challenge.data.layout import CHALLENGE_SHOTS, SET_FOLDERS, find_recordings
from fiveshot.challenge.data.training_set import read_training_set
from fiveshot.core.errors import InputError
from fiveshot.core.outputs import write_json, write_text
from fiveshot.core.printing import print_table
from fiveshot.core.provenance import hash_files
from fiveshot.core.recording import Recording
from project import sources, stage
from project.stale import remove_stale


def entry(recording: Recording, folder: Path) -> dict[str, Any]:
    audio, table = (p.relative_to(folder).as_posix() for p in (recording.audio, recording.table))
    return {"subset": recording.subset, "stem": recording.stem, "audio": audio, "table": table}


def training_summary(folder: Path, recordings: list[Recording]) -> dict[str, Any]:
    """It lists every event, so that training reads no table and takes nothing that was left out."""
    training = read_training_set(folder)
    left_out = [line.replace(f"{folder.parent}{os.sep}", "") for line in training.left_out]
    write_text(stage.LEFT_OUT, "".join(f"{line}\n" for line in left_out))
    for line in left_out:
        print(f"warning: {line}", file=sys.stderr)
    entries = {recording.key: entry(recording, folder) for recording in recordings}
    for recording in training.recordings:
        entries[recording.key]["classes"] = {
            name: {"positives": events.positives.tolist(), "unknown": events.unknown.tolist()}
            for name, events in recording.classes.items()
        }
    return {
        # With `length: auto`, the same files train for longer as a release than as a folder.
        "is_release": stage.is_release(),
        "subsets": summarise(
            (r.subset, training.seconds[r.key], sum(len(c.positives) for c in r.classes.values()))
            for r in training.recordings
        ),
        "recordings": [entries[recording.key] for recording in training.recordings],
    }


def summary(split: str) -> dict[str, Any]:
    if not (link := stage.raw_set(split)):
        return {"sha256": hash_files([]), "subsets": {}, "recordings": []}
    recordings = find_recordings(folder := link.resolve())
    if split == "training":
        found = training_summary(folder, recordings)
    else:
        subsets = check_recordings(recordings, CHALLENGE_SHOTS)
        found = {"subsets": subsets, "recordings": [entry(r, folder) for r in recordings]}
    files = [(r.key, path) for r in recordings for path in (r.audio, r.table) if path.is_file()]
    return {"sha256": hash_files(files), **found}


def main() -> None:
    if sources.AWAITED.is_symlink():
        sources.link_sets(stage.param("data", "source"))
    write_text(stage.LEFT_OUT, "")
    summaries, problems = {}, []
    for split in SET_FOLDERS:
        try:
            summaries[split] = summary(split)
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError("\n".join(problems))
    print_table(
        "The data",
        ["Subset", "Files", "Minutes", "POS events"],
        (
            [f"{split}/{subset}", *figures.values()]
            for split, found in summaries.items()
            for subset, figures in found["subsets"].items()
        ),
    )
    for split, found in summaries.items():
        write_json(stage.SUMMARY / f"{split}.json", found)
    remove_stale()


if __name__ == "__main__":
    stage.run(main)
