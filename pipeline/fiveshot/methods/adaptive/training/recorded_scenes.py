"""Scenes from the user's training set: its own calls, and simulated calls over its backgrounds."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator

from fiveshot.audio.file import AudioFile
from fiveshot.core.arrays import Intervals
from fiveshot.core.intervals import lengths, union
from fiveshot.core.labelled import ClassEvents, LabelledRecording
from fiveshot.simulation.chance import happens, log_uniform
from fiveshot.simulation.noise import at_hiss_level
from fiveshot.simulation.scenes import Scene, SceneComposer, SceneSettings

FEWEST_EVENTS = 6
# The longest stretch kept on each side of an event, so that a sparse file still fills a scene.
CONTEXT_LENGTHS = (1.5, 6)
HELD_OUT_STEP = 5
LONGEST_SCENE_SAMPLES = 2**22


@dataclass(frozen=True)
class _Class:
    audio: Path
    events: ClassEvents


class RecordedScenes:
    """A source of scenes for `Episodes`."""

    def __init__(self, recordings: Sequence[LabelledRecording]) -> None:
        self._audio = [recording.audio for recording in recordings]
        self._classes = [
            _Class(recording.audio, events)
            for recording in recordings
            for events in recording.classes.values()
            if np.count_nonzero(lengths(events.positives)) >= FEWEST_EVENTS
        ]

    def __call__(self, rng: Generator, call_lengths: float) -> Scene:
        if self._classes and happens(rng, 0.5):
            return self._own_calls(rng, call_lengths)
        settings = SceneSettings()
        with AudioFile(self._audio[rng.integers(len(self._audio))]) as audio:
            call_samples = log_uniform(rng, settings.call_samples)
            length = round(call_lengths * call_samples)
            start = int(rng.integers(max(1, audio.length - length)))
            ambience = np.resize(audio.read(start, min(start + length, audio.length)), length + 1)
        composer = SceneComposer(rng, audio.rate, call_samples / audio.rate, settings)
        return composer.recording(length / audio.rate, at_hiss_level(ambience))

    def _own_calls(self, rng: Generator, call_lengths: float) -> Scene:
        chosen = self._classes[rng.integers(len(self._classes))]
        positives = chosen.events.positives[lengths(chosen.events.positives) > 0]
        call_seconds = float(np.median(lengths(positives)))
        first = int(rng.integers(len(positives) - FEWEST_EVENTS + 1))
        context = call_seconds * log_uniform(rng, CONTEXT_LENGTHS)
        with AudioFile(chosen.audio) as file:
            # Long calls are taken at a lower rate, which keeps a scene small.
            audio = file.resampled(
                min(file.rate, max(100, int(LONGEST_SCENE_SAMPLES / call_lengths / call_seconds)))
            )
            around = union(
                np.roll(positives, -first, axis=0)[: int(call_lengths)] + [-context, context]
            )
            pieces = np.round(around.clip(0, audio.seconds) * audio.rate).astype(int)
            elapsed = np.r_[0, np.cumsum(lengths(pieces))].clip(
                max=int(call_lengths * call_seconds * audio.rate)
            )
            pieces[:, 1] = pieces[:, 0] + np.diff(elapsed)
            samples = np.concatenate([audio.read(start, stop) for start, stop in pieces])

        def spliced(events: Intervals) -> Intervals:
            joined = np.c_[elapsed[:-1], elapsed[1:]]
            moved = np.interp(events * audio.rate, pieces.ravel(), joined.ravel()) / audio.rate
            return moved[lengths(moved) > 0]

        return Scene(samples, audio.rate, spliced(positives), spliced(chosen.events.unknown))


def split_scenes(
    recordings: Sequence[LabelledRecording],
) -> tuple[RecordedScenes | None, RecordedScenes | None]:
    """Scenes to train on, and held-out ones from other recordings. A lone recording only trains."""
    held_out = recordings[1::HELD_OUT_STEP]
    trained_on = [r for number, r in enumerate(recordings) if number % HELD_OUT_STEP != 1]
    return (
        RecordedScenes(trained_on) if trained_on else None,
        RecordedScenes(held_out) if held_out else None,
    )
