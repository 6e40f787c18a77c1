"""Draws each validation recording once, for every later report."""

from fiveshot.audio.file import AudioFile
from fiveshot.challenge.report.media import spectrogram_picture
from fiveshot.core.outputs import replacing
from fiveshot.core.parallel import map_files
from fiveshot.core.recording import Recording
from project import stage


def draw(recording: Recording) -> None:
    path = stage.PICTURES / f"{recording.key}.jpg"
    with AudioFile(recording.audio) as audio, replacing(path) as partial:
        partial.write_bytes(spectrogram_picture(audio))


def main() -> None:
    map_files(draw, stage.recordings("validation"), "Drawing", stage.workers().jobs)


if __name__ == "__main__":
    stage.run(main)
