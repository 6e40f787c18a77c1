"""A picture of one search: the spectrogram, the shots, the scores and the detections."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fiveshot.audio.samples import Audio
from fiveshot.audio.spectrum import power_spectrum
from fiveshot.core.arrays import Floats
from fiveshot.detection.findings import Finding

COLUMNS = 1800
WINDOW = 512
# A column of a long recording shows only this many windows, which bounds time and memory.
MOST_WINDOWS_PER_COLUMN = 256
SHOT_COLOUR = "#d55e00"
LABEL_COLOURS = ("#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")


def coarse_spectrogram(audio: Audio, columns: int) -> Floats:
    """Decibels, shaped (bins, columns). A column keeps its loudest moment, so brief calls show."""
    step = audio.length / columns
    length = int(min(step, MOST_WINDOWS_PER_COLUMN * WINDOW // 2)) + WINDOW
    starts = (np.arange(columns) * step).astype(int) - WINDOW // 2
    spectra = [
        power_spectrum(
            audio.read(start, start + length), WINDOW, WINDOW // 2, WINDOW, WINDOW // 2
        ).max(axis=0)
        for start in starts.tolist()
    ]
    return 10 * np.log10(np.transpose(spectra) + 1e-20)


def _strip(axes: Axes, spans: Floats, row: int, colour: str, seconds: float) -> None:
    # At least a pixel wide, or a short call in a long recording would vanish.
    bars = [(start, max(end - start, seconds / COLUMNS)) for start, end in spans[:, :2]]
    axes.broken_barh(bars, (row - 0.35, 0.7), color=colour, linewidth=0)


def draw_overview(audio: Audio, findings: Sequence[Finding], threshold: float) -> Figure:
    figure = Figure(figsize=(12, 5 + 0.3 * len(findings)), dpi=150, layout="constrained")
    heights = [3, 0.35 + 0.3 * len(findings), 1.2]
    sound, marks, curve = figure.subplots(3, sharex=True, height_ratios=heights)
    decibels = coarse_spectrogram(audio, COLUMNS)
    quiet, loud = np.percentile(decibels, [30, 99.95])
    extent = (0, audio.seconds, 0, audio.rate / 2000)
    sound.imshow(
        decibels, "gray_r", aspect="auto", origin="lower", extent=extent, clim=(quiet, loud)
    )
    sound.set_ylabel("Frequency (kHz)")
    sound.set_title(Path(audio.name).name, loc="left", parse_math=False)

    for row, finding in enumerate(findings, 1):
        colour = LABEL_COLOURS[(row - 1) % len(LABEL_COLOURS)]
        _strip(marks, finding.shots, 0, SHOT_COLOUR, audio.seconds)
        _strip(marks, finding.events, row, colour, audio.seconds)
        times = np.repeat(finding.scores[:, :2], 2, axis=1).ravel()
        heights_at = (finding.scores[:, 2:] * [0, 1, 1, 0]).ravel()
        curve.plot(times, heights_at, color=colour, linewidth=0.8)
    names = [f"{finding.label or 'found'} ({len(finding.events)})" for finding in findings]
    marks.set_yticks(range(len(findings) + 1), ["shots", *names], parse_math=False)
    marks.set_ylim(len(findings) + 0.6, -0.6)
    curve.axhline(threshold, color="grey", linestyle="--", linewidth=0.8)
    curve.set(xlim=(0, audio.seconds), ylim=(0, 1.03), xlabel="Time (s)", ylabel="Score")
    return figure
