"""What the report shows of one recording: its bars, and close-ups of a shot and the errors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fiveshot.audio.file import AudioFile
from fiveshot.audio.pictures import View, band_to_show, call_band
from fiveshot.audio.playback import speed_for
from fiveshot.challenge.data.annotations import read_target
from fiveshot.challenge.data.layout import CHALLENGE_SHOTS
from fiveshot.challenge.report.errors import Outcome, examine
from fiveshot.challenge.report.media import COLUMNS, CloseUp, close_up
from fiveshot.challenge.scoring.measure import after_shots
from fiveshot.core.arrays import Intervals
from fiveshot.core.intervals import lengths, union
from fiveshot.core.recording import Recording
from fiveshot.detection.events import Events


@dataclass(frozen=True)
class Card:
    kind: str
    """One of "shot", "false" and "miss"."""
    start: float
    end: float
    explanation: str
    close_up: int
    """Systems that make the same error share its picture and sound."""
    bars: dict[str, str]


@dataclass(frozen=True)
class Inspection:
    """One system on one recording."""

    bars: dict[str, str]
    cards: list[Card]
    has_predictions: bool


@dataclass(frozen=True)
class RecordingPart:
    recording: Recording
    whole: View
    speed: float
    close_ups: list[CloseUp]
    systems: list[Inspection]


def inspect(
    recording: Recording, systems: Sequence[tuple[Events, Events]], errors_per_kind: int
) -> RecordingPart:
    """`systems` has each one's events, and the scores that they were decoded from."""
    reference = read_target(recording.table)
    shots, queries = reference.positives[:CHALLENGE_SHOTS], after_shots(reference, CHALLENGE_SHOTS)
    with AudioFile(recording.audio) as audio:
        whole, band_hz = View(0, audio.seconds, 0, audio.rate / 2), call_band(audio, shots)
        shown_hz, speed = band_to_show(band_hz, whole.high_hz), speed_for(band_hz)
        usual_seconds = float(np.median(lengths(shots)))
        numbers: dict[tuple[float, float], int] = {}
        close_ups: list[CloseUp] = []

        def card(outcome: Outcome, kind: str, start: float, end: float, explanation: str) -> Card:
            view = View.around(start, end, shown_hz, usual_seconds)
            if (number := numbers.setdefault((start, end), len(numbers))) == len(close_ups):
                close_ups.append(close_up(audio, start, end, view, speed))
            return Card(kind, start, end, explanation, number, _bars(shots, outcome, view))

        inspections = []
        for events, scores in systems:
            outcome = examine(events, scores, queries, errors_per_kind)
            cards = [card(outcome, "shot", shots[0, 0], shots[0, 1], "The first of the five.")]
            cards += [card(outcome, e.kind, e.start, e.end, e.explanation) for e in outcome.worst]
            inspections.append(Inspection(_bars(shots, outcome, whole), cards, len(events) > 0))
    return RecordingPart(recording, whole, speed, close_ups, inspections)


def _bars(shots: Intervals, outcome: Outcome, view: View) -> dict[str, str]:
    rows = {"shot": shots, "hit": outcome.hits, "false": outcome.false_alarms}
    return {kind: _path(spans, view) for kind, spans in (rows | {"miss": outcome.misses}).items()}


def _path(spans: Intervals, view: View) -> str:
    """An SVG path. Events are snapped to pixels and joined, so their number costs nothing."""
    seen = spans[(spans[:, 1] > view.start) & (spans[:, 0] < view.end)]
    pixels = np.round((seen - view.start) / (view.end - view.start) * COLUMNS)
    pixels[:, 1] = np.maximum(pixels[:, 1], pixels[:, 0] + 2)
    return "".join(f"M{start:.0f} 0H{end:.0f}" for start, end in union(pixels))
