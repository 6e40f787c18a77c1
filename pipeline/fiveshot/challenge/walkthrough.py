"""Pictures of the pipeline's steps, for the notebooks."""

from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from fiveshot.audio.file import AudioFile
from fiveshot.challenge.data.annotations import read_shots, read_target
from fiveshot.challenge.data.layout import Recording
from fiveshot.core.arrays import Floats
from fiveshot.core.errors import InputError
from fiveshot.core.intervals import overlaps
from fiveshot.core.model_file import ModelFile
from fiveshot.detection.scanner import Scanner
from fiveshot.methods.patches.detection.method import PatchTarget
from fiveshot.methods.patches.front_end.mel import MelSettings
from fiveshot.methods.patches.front_end.store import spectrogram_of
from fiveshot.survey.overview import LABEL_COLOURS, SHOT_COLOUR


def show_features(recording: Recording, kinds: dict[str, MelSettings], seconds: float) -> Figure:
    """The first `seconds` of each kind of spectrogram, with the POS events marked."""
    figure = Figure(figsize=(11, 2.2 * len(kinds)), layout="constrained")
    events = read_target(recording.table).positives
    with AudioFile(recording.audio) as audio:
        for row, (name, settings) in enumerate(kinds.items(), 1):
            with spectrogram_of(audio, settings) as spectrogram:
                frames = spectrogram[: round(seconds / settings.frame_seconds)]
            extent = (0, len(frames) * settings.frame_seconds, 0, settings.bands)
            axes = figure.add_subplot(
                len(kinds), 1, row, title=name, xlabel="Time (s)", ylabel="Band"
            )
            axes.imshow(frames.T, "gray_r", aspect="auto", origin="lower", extent=extent)
            axes.hlines(
                [0.97 * settings.bands] * len(events),
                events[:, 0],
                events[:, 1],
                colors=SHOT_COLOUR,
                linewidth=4,
            )
            axes.set_xlim(extent[:2])
    return figure


def negative_times(model: ModelFile, recording: Recording, strategy: str) -> Floats:
    """The middles of the windows that a strategy takes as negatives."""
    detection = model.settings.get("detection", {})
    detection = detection | {"negatives": detection.get("negatives", {}) | {"strategy": strategy}}
    scanner = Scanner(replace(model, settings=model.settings | {"detection": detection}))
    with (
        AudioFile(recording.audio) as audio,
        scanner.learn(audio, read_shots(recording.table)) as search,
    ):
        if not isinstance(target := search.target, PatchTarget):
            raise InputError(f"{model.method} draws no negative windows")
        return target.grid.cells(target.negative_windows).mean(axis=1)


def show_negatives(model: ModelFile, recording: Recording, strategies: list[str]) -> Figure:
    """Where each strategy's negatives fall. Those inside a true event are mistakes."""
    figure = Figure(figsize=(11, 1 + 0.5 * len(strategies)), layout="constrained")
    axes, events, labels = figure.subplots(), read_target(recording.table).positives, []
    for start, end in events:
        axes.axvspan(start, end, color="0.88", linewidth=0)
    for row, strategy in enumerate(strategies):
        times = negative_times(model, recording, strategy)
        is_wrong = overlaps(np.column_stack([times, times]), events)
        colours = np.where(is_wrong, SHOT_COLOUR, LABEL_COLOURS[0])
        axes.scatter(times, np.full(len(times), row), c=colours, marker="|", s=150)
        labels.append(f"{strategy}: {is_wrong.sum()} of {len(times)} in calls")
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xlabel="Time (s)", ylim=(len(labels) - 0.5, -0.5))
    return figure
