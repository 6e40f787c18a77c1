"""Draws each validation recording once, for every later report."""

import stage
from fiveshot.corpus.layout import Recording
from fiveshot.features.audio_file import AudioFile
from fiveshot.outputs import replacing
from fiveshot.parallel import map_files
from fiveshot.reporting.media import spectrogram_picture


def draw(recording: Recording) -> None:
    path = stage.PICTURES / f"{recording.key}.jpg"
    with AudioFile(recording.audio) as audio, replacing(path) as partial:
        partial.write_bytes(spectrogram_picture(audio))


def main() -> None:
    map_files(draw, stage.recordings("validation"), "Drawing", stage.workers().jobs)


if __name__ == "__main__":
    stage.run(main)
