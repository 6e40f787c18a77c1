"""Writes one kind of spectrogram for every recording."""

from functools import partial

from fiveshot.challenge.data.layout import SET_FOLDERS
from fiveshot.core.parallel import map_files
from fiveshot.methods.patches.front_end.mel import MelSettings
from fiveshot.methods.patches.front_end.store import write_store
from project import stage


def main(name: str) -> None:
    settings = stage.settings(MelSettings, "features", name)
    paths = []
    for split in SET_FOLDERS:
        folder = (stage.FEATURES / name / split).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        paths += [(r.audio.absolute(), folder / f"{r.key}.h5") for r in stage.recordings(split)]
    workers = stage.workers()
    work = partial(write_store, settings=settings)
    map_files(work, paths, f"Extracting {name}", workers.jobs, workers.scheduler)


if __name__ == "__main__":
    stage.run(main)
