"""Pictures of the pipeline's steps, for the notebooks."""

from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from fiveshot.audio.file import AudioFile
from fiveshot.audio.samples import Audio
from fiveshot.challenge.data.annotations import read_shots, read_target
from fiveshot.core.arrays import Floats
from fiveshot.core.errors import InputError
from fiveshot.core.intervals import overlaps
from fiveshot.core.model_file import ModelFile
from fiveshot.core.recording import Recording
from fiveshot.detection.decoding import DecodingSettings, decode
from fiveshot.detection.examples import Examples, Marked
from fiveshot.detection.scanning import scan
from fiveshot.methods.catalogue import load_method
from fiveshot.methods.patches.detection.comparison import WindowComparison
from fiveshot.methods.patches.front_end.mel import MelSettings
from fiveshot.methods.patches.front_end.spectrogram import Spectrogram

CALL_COLOUR, MARK_COLOUR, FOUND_COLOUR = "0.88", "#d55e00", "#0072b2"


def show_features(recording: Recording, kinds: dict[str, MelSettings], seconds: float) -> Figure:
    """The first `seconds` of each kind of spectrogram, with the POS events marked."""
    figure = Figure(figsize=(11, 2.2 * len(kinds)), layout="constrained")
    events = read_target(recording.table).positives
    with AudioFile(recording.audio) as audio:
        for row, (name, settings) in enumerate(kinds.items(), 1):
            frames = Spectrogram(audio, settings)[: round(seconds / settings.frame_seconds)]
            extent = (0, len(frames) * settings.frame_seconds, 0, settings.bands)
            axes = figure.add_subplot(
                len(kinds), 1, row, title=name, xlabel="Time (s)", ylabel="Band"
            )
            axes.imshow(frames.T, "gray_r", aspect="auto", origin="lower", extent=extent)
            axes.hlines(
                [0.97 * settings.bands] * len(events),
                events[:, 0],
                events[:, 1],
                colors=MARK_COLOUR,
                linewidth=4,
            )
            axes.set_xlim(extent[:2])
    return figure


def _first_shots(recording: Recording, audio: Audio) -> Marked:
    shots = read_shots(recording.table)
    return Marked(audio, shots.marks, unknown=shots.unknown, complete=True)


def negative_times(model: ModelFile, recording: Recording, strategy: str) -> Floats:
    """The middles of the windows that a strategy takes as negatives, in seconds."""
    detection = model.settings.get("detection", {})
    detection = detection | {"negatives": detection.get("negatives", {}) | {"strategy": strategy}}
    method, _ = load_method(replace(model, settings=model.settings | {"detection": detection}))
    if not isinstance(method, WindowComparison):
        raise InputError(f"{model.method} draws no negative windows")
    with AudioFile(recording.audio) as audio:
        return method.background_seconds(_first_shots(recording, audio), audio)


def show_negatives(model: ModelFile, recording: Recording, strategies: list[str]) -> Figure:
    """Where each strategy's negatives fall. Those inside a true event are mistakes."""
    figure = Figure(figsize=(11, 1 + 0.5 * len(strategies)), layout="constrained")
    axes, events, labels = figure.subplots(), read_target(recording.table).positives, []
    for start, end in events:
        axes.axvspan(start, end, color=CALL_COLOUR, linewidth=0)
    for row, strategy in enumerate(strategies):
        times = negative_times(model, recording, strategy)
        is_wrong = overlaps(np.column_stack([times, times]), events)
        colours = np.where(is_wrong, MARK_COLOUR, FOUND_COLOUR)
        axes.scatter(times, np.full(len(times), row), c=colours, marker="|", s=150)
        labels.append(f"{strategy}: {is_wrong.sum()} of {len(times)} in calls")
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xlabel="Time (s)", ylim=(len(labels) - 0.5, -0.5))
    return figure


def show_detection(model: ModelFile, recording: Recording) -> Figure:
    """The scores after the first shots and the events made of them, over the true calls."""
    method, model = load_method(model)
    decoding = DecodingSettings.of(model)
    with AudioFile(recording.audio) as audio:
        marked = _first_shots(recording, audio)
        target = method.learn(Examples((marked,)))
        scores, seconds = scan(method, target, audio, marked.end), audio.seconds
    events = decode(scores, target.shot_seconds, decoding)
    figure = Figure(figsize=(11, 3), layout="constrained")
    axes = figure.add_subplot(xlabel="Time (s)", ylabel="Score", xlim=(0, seconds), ylim=(0, 1.15))
    for start, end in read_target(recording.table).positives:
        axes.axvspan(start, end, color=CALL_COLOUR, linewidth=0)
    axes.plot(scores.middles, scores.scores, ".", color="0.2", markersize=4, label="Scores")
    axes.axhline(decoding.threshold, color="0.2", linestyle=":", label="Threshold")
    for name, times, colour in (
        ("Shots", marked.positives, MARK_COLOUR),
        ("Events", events.times, FOUND_COLOUR),
    ):
        starts, ends = times.T
        axes.hlines([1.08] * len(times), starts, ends, colors=colour, linewidth=5, label=name)
    figure.legend(loc="outside upper right", ncols=4, frameon=False)
    return figure
