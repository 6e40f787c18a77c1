"""Says what the data holds, or everything that is wrong with it."""

import os
import sys
from pathlib import Path
from typing import Any

from fiveshot.challenge.data.check import check_recordings, summarise
from fiveshot.challenge.data.layout import SET_FOLDERS, find_recordings
from fiveshot.challenge.data.training_set import read_training_set
from fiveshot.core.errors import InputError
from fiveshot.core.outputs import write_json, write_text
from fiveshot.core.printing import print_table
from fiveshot.core.provenance import hash_files
from fiveshot.detection.shots import CHALLENGE_SHOTS
from project import stage


def training_summary(folder: Path) -> dict[str, Any]:
    """It lists every event, so that training reads no table and takes nothing that was left out."""
    training = read_training_set(folder)
    left_out = [line.replace(f"{folder.parent}{os.sep}", "") for line in training.left_out]
    write_text(stage.LEFT_OUT, "".join(f"{line}\n" for line in left_out))
    for line in left_out:
        print(f"warning: {line}", file=sys.stderr)
    subsets = summarise(
        (r.subset, training.seconds[r.key], sum(len(c.positives) for c in r.classes.values()))
        for r in training.recordings
    )
    listed = [
        {
            "subset": recording.subset,
            "stem": recording.stem,
            "audio": recording.audio.relative_to(folder).as_posix(),
            "classes": {
                name: {"positives": events.positives.tolist(), "unknown": events.unknown.tolist()}
                for name, events in recording.classes.items()
            },
        }
        for recording in training.recordings
    ]
    # With `length: auto`, the same files train for longer as a release than as a folder.
    return {"subsets": subsets, "is_release": stage.is_release(), "recordings": listed}


def summary(split: str) -> dict[str, Any]:
    if not (link := stage.raw_set(split)):
        return {"sha256": hash_files([]), "subsets": {}, "recordings": []}
    if split == "training":
        found = training_summary(link.resolve())
    else:
        found = {"subsets": check_recordings(find_recordings(link.resolve()), CHALLENGE_SHOTS)}
    files = [(r.key, path) for r in stage.recordings(split) for path in (r.audio, r.table)]
    return {"sha256": hash_files(file for file in files if file[1].is_file()), **found}


def main() -> None:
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


if __name__ == "__main__":
    stage.run(main)
