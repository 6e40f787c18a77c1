"""Writes one kind of spectrogram for every recording."""

import stage
from fiveshot.corpus.layout import SET_FOLDERS, Recording
from fiveshot.features.audio import AudioFile
from fiveshot.features.mel import MelSettings
from fiveshot.features.store import write_store
from fiveshot.parallel import map_files


def main(name: str) -> None:
    settings = stage.settings(MelSettings, "features", name)

    def extract(item: tuple[str, Recording]) -> None:
        split, recording = item
        with AudioFile(recording.audio) as audio:
            write_store(stage.FEATURES / name / split / f"{recording.key}.h5", audio, settings)

    work = []
    for split in SET_FOLDERS:
        (stage.FEATURES / name / split).mkdir(parents=True, exist_ok=True)
        work += [(split, recording) for recording in stage.recordings(split)]
    map_files(extract, work, f"Extracting {name}")


if __name__ == "__main__":
    stage.run(main)
