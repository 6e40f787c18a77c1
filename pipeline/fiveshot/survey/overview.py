"""A picture of one search: the spectrogram, each label's shots and events, and the scores."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fiveshot.audio.samples import Audio
from fiveshot.audio.spectrum import power_spectrum
from fiveshot.core.arrays import Floats, Integers, Intervals
from fiveshot.survey.summary.colours import distinct_colours
from fiveshot.tables.names import legible

# No more than the axes have pixels, so that no column is dropped.
COLUMNS = 1400
WINDOW = 512
# A column of a long recording shows only this many windows, which bounds time and memory.
MOST_WINDOWS_PER_COLUMN = 256
# In points. It is more than a pixel, or a short call in a long recording would vanish.
THINNEST_LINE = 0.8
SHOT_COLOUR = "black"


def coarse_spectrogram(audio: Audio, columns: int, wanted: Floats | None = None) -> Floats:
    """Decibels, shaped (bins, columns). A column keeps its loudest moment, so brief calls show.

    Where only part of a column is read, it is the part at the last of the `wanted` seconds in it.
    """
    step = audio.length / columns
    length = int(min(step, MOST_WINDOWS_PER_COLUMN * WINDOW // 2))
    starts = np.arange(columns) * step
    if wanted is not None:
        column = _columns(wanted, audio.seconds, columns)
        slack = (wanted * audio.rate - length / 2 - starts[column]).clip(0, step - length)
        starts[column] += slack
    spectra = [
        power_spectrum(
            audio.read(start, start + length + WINDOW), WINDOW, WINDOW // 2, WINDOW, WINDOW // 2
        ).max(axis=0)
        for start in (starts.astype(int) - WINDOW // 2).tolist()
    ]
    return 10 * np.log10(np.transpose(spectra) + 1e-20)


def draw_overview(
    audio: Audio,
    shots: pd.DataFrame,
    candidates: pd.DataFrame,
    events: pd.DataFrame,
    labels: Sequence[str],
    threshold: float,
) -> Figure:
    """The tables have Starttime and Endtime in real seconds, Label, and but for the shots,
    Confidence. The events are the candidates that were reported.
    """
    heights = [3, 0.15 + 0.35 * len(labels), 1.2]
    figure = Figure(figsize=(12, 0.8 + sum(heights)), dpi=150, layout="constrained")
    sound, marks, curve = figure.subplots(3, sharex=True, height_ratios=heights)
    _draw_sound(sound, audio, np.r_[_times(events), _times(shots)].mean(axis=1))

    names = []
    for row, (label, colour) in enumerate(zip(labels, distinct_colours(len(labels)), strict=True)):
        own_shots, scored, found = (t[t["Label"] == label] for t in (shots, candidates, events))
        _draw_ticks(marks, _times(found), (row - 0.15, 0.55), colour)
        _draw_ticks(marks, _times(own_shots), (row - 0.15, 0.55), SHOT_COLOUR)
        middles = _times(own_shots).mean(axis=1)
        marks.plot(middles, np.full(len(middles), row - 0.3), "v", color=colour, markersize=4)
        _draw_scores(curve, scored, audio.seconds, colour)
        names.append(f"{_shortened(label) or 'found'} ({len(found)})")
    marks.set_yticks(range(len(labels)), names, parse_math=False)
    marks.set_ylim(len(labels) - 0.4, -0.6)
    if len(shots):
        marks.set_title("Shots are black, under \u25bc", loc="right", fontsize=8, pad=3)
    curve.axhline(threshold, color="grey", linestyle="--", linewidth=0.8)
    time = "Time (s)" if audio.expansion == 1 else "Real time (s)"
    curve.set(xlim=(0, audio.seconds), ylim=(0, 1.03), xlabel=time, ylabel="Confidence")
    return figure


def _times(table: pd.DataFrame) -> Intervals:
    return table[["Starttime", "Endtime"]].to_numpy(float)


def _columns(times: Floats, seconds: float, columns: int) -> Integers:
    return (times / seconds * columns).astype(int).clip(0, columns - 1)


def _shortened(label: str, most: int = 24) -> str:
    return legible(label if len(label) <= most else f"{label[: most - 1]}\u2026")


def _draw_sound(axes: Axes, audio: Audio, wanted: Floats) -> None:
    decibels = coarse_spectrogram(audio, COLUMNS, wanted)
    # The silences of a triggered recording would set the scale.
    heard = decibels[decibels > decibels.min()]
    limits = np.percentile(heard, [30, 99.95]) if len(heard) else (0, 1)
    extent = (0, audio.seconds, 0, audio.rate / 2000)
    axes.imshow(decibels, "gray_r", aspect="auto", origin="lower", extent=extent, clim=limits)
    axes.set_ylabel("Frequency (kHz)")
    axes.set_title(legible(Path(audio.name).name), loc="left", parse_math=False)


def _draw_ticks(axes: Axes, times: Intervals, rows: tuple[float, float], colour: str) -> None:
    bars = [(start, end - start) for start, end in times]
    # Snapped to pixels, a bar with no width would lose its outline too.
    axes.broken_barh(bars, rows, color=colour, linewidth=THINNEST_LINE, snap=False, zorder=3)


def _draw_scores(axes: Axes, candidates: pd.DataFrame, seconds: float, colour: str) -> None:
    """Each column's highest confidence."""
    tops = np.zeros(COLUMNS)
    spans = _columns(_times(candidates), seconds, COLUMNS).tolist()
    for (first, last), confidence in zip(spans, candidates["Confidence"], strict=True):
        tops[first : last + 1] = tops[first : last + 1].clip(min=confidence)
    edges = np.linspace(0, seconds, COLUMNS + 1)
    axes.stairs(tops, edges, color=colour, linewidth=THINNEST_LINE)
