"""Makes or finds the data, and links its three sets under data/raw."""

import shutil
from pathlib import Path

from fiveshot.challenge.data.layout import SET_FOLDERS, find_set
from fiveshot.challenge.download import RELEASES, download
from fiveshot.core.errors import InputError
from fiveshot.core.outputs import write_json
from fiveshot.core.settings import Settings
from fiveshot.simulation.demo import DemoSettings, write_demo
from project import stage


class DataSettings(Settings):
    source: str = "demo"
    demo: DemoSettings = DemoSettings()


def locate(settings: DataSettings) -> Path:
    if settings.source == "demo":
        folder = stage.DATA / "demo"
        shutil.rmtree(folder, ignore_errors=True)
        write_demo(folder, settings.demo)
    elif settings.source in RELEASES:
        folder = stage.in_project(stage.DATA / "downloads" / settings.source)
        download(RELEASES[settings.source], folder)
    elif not (folder := stage.in_project(settings.source)).is_dir():
        raise InputError(
            f"{stage.origin('data', 'source')}: {settings.source!r} is neither a folder nor one of"
            f" demo, {', '.join(RELEASES)}"
        )
    return folder


def main() -> None:
    settings = stage.settings(DataSettings, "data")
    # Until the links are whole again, DVC must see the stage as not done.
    (record := stage.DATA / "source.json").unlink(missing_ok=True)
    root = locate(settings)
    sets = {split: find_set(root, split) for split in SET_FOLDERS}
    if sets["validation"] is None:
        raise InputError(f"{root}: holds no {SET_FOLDERS['validation']} folder")
    for split, folder in sets.items():
        stage.link(stage.RAW / split, folder)
    write_json(record, {split: bool(folder) for split, folder in sets.items()})


if __name__ == "__main__":
    stage.run(main)
