"""Scores a whole set under the challenge's rules: each file on its own, from its first shots."""

from collections.abc import Sequence
from pathlib import Path

from fiveshot.audio.file import AudioFile
from fiveshot.challenge.data.annotations import read_shots
from fiveshot.challenge.data.layout import Recording
from fiveshot.core.arrays import ScoredIntervals
from fiveshot.core.devices import use_one_thread
from fiveshot.core.parallel import map_files
from fiveshot.detection.scanner import Scanner
from fiveshot.detection.shots import CHALLENGE_SHOTS


def score_recordings(
    scanner: Scanner,
    recordings: Sequence[Recording],
    *,
    shots: int = CHALLENGE_SHOTS,
    stores: Sequence[Path] = (),
    jobs: int | None = None,
) -> list[ScoredIntervals]:
    """`stores` are folders that may hold these recordings' features."""

    def scan(recording: Recording) -> ScoredIntervals:
        use_one_thread()
        stored = [folder / f"{recording.key}.h5" for folder in stores]
        with (
            AudioFile(recording.audio) as audio,
            scanner.learn(audio, read_shots(recording.table, shots), stored) as search,
        ):
            return search.scores()

    return map_files(scan, recordings, "Detecting", jobs)
