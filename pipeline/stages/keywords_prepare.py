"""Makes or finds the speech corpora, and links them as keywords/data/raw."""

import shutil
from pathlib import Path

from fiveshot.core.errors import InputError
from fiveshot.core.outputs import write_text
from fiveshot.simulation.speech import write_speech
from project import stage

SYNTHETIC_READERS = {"first": 6, "second": 2}


def main() -> None:
    source = stage.param("data", "source")
    # Until the link is whole again, DVC must see the stage as not done.
    (record := stage.DATA / "source.txt").unlink(missing_ok=True)
    if source == "synthetic":
        folder = stage.DATA / "synthetic"
        shutil.rmtree(folder, ignore_errors=True)
        for seed, (corpus, readers) in enumerate(SYNTHETIC_READERS.items()):
            write_speech(folder / corpus, readers, seed)
    elif not (folder := stage.in_project("..") / Path(source).expanduser()).is_dir():
        raise InputError(f"{stage.origin('data', 'source')}: {source!r} is not a folder")
    stage.link(stage.DATA / "raw", folder)
    write_text(record, f"{source}\n")


if __name__ == "__main__":
    stage.run(main)
