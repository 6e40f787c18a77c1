"""Scores a whole set under the challenge's rules: each file on its own, from its first shots."""

from collections.abc import Sequence

from fiveshot.audio.file import AudioFile
from fiveshot.challenge.data.annotations import read_shots
from fiveshot.challenge.data.layout import CHALLENGE_SHOTS
from fiveshot.core.devices import use_one_thread
from fiveshot.core.parallel import map_files
from fiveshot.core.recording import Recording
from fiveshot.detection.events import Events
from fiveshot.detection.examples import Examples, Marked
from fiveshot.detection.method import Method
from fiveshot.detection.scanning import scan


def score_recordings(
    method: Method,
    recordings: Sequence[Recording],
    *,
    shots: int = CHALLENGE_SHOTS,
    jobs: int | None = None,
) -> list[Events]:
    def score(recording: Recording) -> Events:
        use_one_thread()
        first = read_shots(recording.table, shots)
        with AudioFile(recording.audio) as audio:
            marked = Marked(audio, first.marks, unknown=first.unknown, complete=True)
            scores = scan(method, method.learn(Examples((marked,))), audio, marked.end)
        return Events.plain(scores.times, scores.scores)

    return map_files(score, recordings, "Detecting", jobs)
