"""Makes, finds or downloads the data, and links its three sets under data/raw."""

import shutil

from fiveshot.challenge.releases.archives import ZENODO
from fiveshot.core.outputs import write_json
from fiveshot.core.settings import Settings
from fiveshot.simulation.demo import DemoSettings, write_demo
from project import sources, stage


class DataSettings(Settings):
    source: str = "demo"
    mirror: str = ZENODO
    demo: DemoSettings = DemoSettings()


def main() -> None:
    settings = stage.settings(DataSettings, "data")
    # Until the links are whole again, DVC must see the stage as not done.
    sources.RECORD.unlink(missing_ok=True)
    if settings.source == "demo":
        shutil.rmtree(sources.DEMO, ignore_errors=True)
        write_demo(sources.DEMO, settings.demo)
    sources.link_sets(settings.source, settings.mirror)
    write_json(sources.RECORD, {"is_release": stage.is_release()})


if __name__ == "__main__":
    stage.run(main)
