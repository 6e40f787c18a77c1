"""Writes one kind of spectrogram for every training recording."""

from functools import partial

from fiveshot.core.parallel import map_files
from fiveshot.methods.patches.front_end.mel import MelSettings
from fiveshot.methods.patches.front_end.store import write_store
from project import stage


def main(name: str) -> None:
    settings = stage.settings(MelSettings, "features", name)
    (folder := (stage.FEATURES / name / "training").absolute()).mkdir(parents=True, exist_ok=True)
    recordings = stage.training_recordings(needed=False)
    paths = [(r.audio.absolute(), folder / f"{r.key}.h5") for r in recordings]
    workers = stage.workers()
    work = partial(write_store, settings=settings)
    map_files(work, paths, f"Extracting {name}", workers.jobs, workers.scheduler)


if __name__ == "__main__":
    stage.run(main)
