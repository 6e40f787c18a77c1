"""The official template baseline: normalised cross-correlation with each shot's spectrogram."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import ClassVar

import numpy as np
from scipy.signal import find_peaks

from fiveshot.audio.samples import Audio
from fiveshot.audio.spectrum import power_spectrum
from fiveshot.core.arrays import Floats
from fiveshot.core.model_file import ModelFile
from fiveshot.core.settings import Settings
from fiveshot.detection.events import Events
from fiveshot.detection.examples import Examples
from fiveshot.detection.method import Target, shot_seconds

WINDOWS_PER_SECOND = 10
# A template leaves out this many bins at each edge, and so can shift by as many.
TRIMMED_BINS = 2
BLOCK_VALUES = 2**21
# A bin's median is taken over at most this many runs of frames, spread over the recording.
MEDIAN_RUNS, MEDIAN_RUN_FRAMES = 128, 8


class TemplateDetection(Settings):
    lone_shot_threshold: float = 0.5
    """The correlation needed when there is no second shot to compare the first with."""


class Whitened:
    """Magnitudes (frames, bins), less each bin's median over time and each frame's over bins."""

    def __init__(self, audio: Audio) -> None:
        self._audio, self._window = audio, audio.rate // WINDOWS_PER_SECOND
        self._hop, self.bins = self._window // 4, self._window // 2 + 1
        self.frames, self.frame_seconds = 1 + audio.length // self._hop, self._hop / audio.rate
        step = max(MEDIAN_RUN_FRAMES, self.frames // MEDIAN_RUNS)
        runs = [
            self._magnitudes(first, min(first + MEDIAN_RUN_FRAMES, self.frames))
            for first in range(0, self.frames, step)
        ]
        self._medians = _medians(np.concatenate(runs).T.copy())

    def _magnitudes(self, first: int, last: int) -> Floats:
        start = first * self._hop - self._window // 2
        samples = self._audio.read(start, start + (last - first - 1) * self._hop + self._window)
        return np.sqrt(power_spectrum(samples, self._window, self._hop, self._window, self.bins))

    def read(self, first: int, last: int) -> Floats:
        magnitudes = self._magnitudes(first, last)
        return magnitudes - _medians(magnitudes)[:, None] - self._medians


def _medians(rows: Floats) -> Floats:
    # Several times as fast as np.median, which also looks for NaN and for a second middle value.
    middle = rows.shape[1] // 2
    return np.partition(rows, middle)[:, middle]


def correlations(image: Floats, templates: list[Floats]) -> list[Floats]:
    """For each template, its best correlation over frequency shifts at each frame where it fits."""
    templates = [template - template.mean() for template in templates]
    stacked, rows = np.concatenate(templates), np.cumsum([0, *map(len, templates)])
    best = [np.full(max(0, len(image) - len(t) + 1), -1.0) for t in templates]
    for shift in range(image.shape[1] - stacked.shape[1] + 1):
        part = image[:, shift : shift + stacked.shape[1]]
        products = stacked @ part.T
        sums = np.r_[0, np.cumsum(part.sum(axis=1), dtype=float)]
        squares = np.r_[0, np.cumsum(np.einsum("ij,ij->i", part, part), dtype=float)]
        for template, row, curve in zip(templates, rows, best, strict=False):
            length, count = len(template), len(curve)
            if count:
                dot = sum(products[row + i, i : i + count] for i in range(length))
                total = sums[length:] - sums[:count]
                spread = squares[length:] - squares[:count] - total**2 / template.size
                norm = np.sqrt(spread.clip(min=0)) * np.linalg.norm(template)
                np.maximum(curve, dot / np.where(norm > 0, norm, np.inf), out=curve)
    return best


class TemplateMethod:
    settings_class: ClassVar[type[Settings]] = TemplateDetection

    def __init__(self, model: ModelFile, settings: TemplateDetection) -> None:
        self._settings = settings

    def learn(self, examples: Examples, earlier: Target | None = None) -> Target:
        rate = earlier.values["rate"] if earlier else min(a.rate for _, a in examples.opened())
        shots = _templates(earlier) if earlier else []
        for marked, audio in examples.opened():
            whitened = Whitened(audio.resampled(rate))
            for start, end in marked.positives / whitened.frame_seconds + 1:
                shot = whitened.read(math.floor(start), math.ceil(end))
                shots.append(shot[:, TRIMMED_BINS:-TRIMMED_BINS])
        pairs = combinations(sorted(shots, key=len), 2)
        alike = [float(correlations(longer, [shorter])[0].max()) for shorter, longer in pairs]
        threshold = max(alike, default=self._settings.lone_shot_threshold)
        return Target(
            shot_seconds(examples, earlier),
            (earlier or examples).band_hz,
            {"rate": rate, "threshold": float(np.clip(threshold, 0.001, 0.999))},
            {"templates": np.concatenate(shots), "ends": np.cumsum([len(s) for s in shots])},
        )

    def scan(self, target: Target, audio: Audio, start: float) -> Iterator[Events]:
        """A score for each correlation peak, scaled so that the baseline's threshold is 0.5."""
        shots, threshold = _templates(target), target.values["threshold"]
        whitened = Whitened(audio.resampled(target.values["rate"]))
        begin = math.ceil(start / whitened.frame_seconds + 1) if start else 0
        longest = max(map(len, shots))
        size = max(BLOCK_VALUES // whitened.bins, 2 * longest)
        curves: list[list[Floats]] = [[np.empty(0, np.float32)] for _ in shots]
        for first in range(begin, whitened.frames, size):
            image = whitened.read(first, min(first + size + longest - 1, whitened.frames))
            for curve, block in zip(curves, correlations(image, shots), strict=True):
                curve.append(block[:size].astype(np.float32))
        rows = []
        for shot, curve in zip(shots, curves, strict=True):
            peaks, found = find_peaks(np.concatenate(curve), height=0, distance=len(shot))
            times = (begin + peaks[:, None] - 1 + [0, len(shot)]) * whitened.frame_seconds
            scores = np.interp(found["peak_heights"], [0, threshold, 1], [0, 0.5, 1])
            rows.append(np.column_stack([times, scores]))
        joined = np.concatenate(rows)
        yield Events.plain(joined[:, :2], joined[:, 2])[np.argsort(joined[:, 0], kind="stable")]


def _templates(target: Target) -> list[Floats]:
    return np.split(target.tensors["templates"], target.tensors["ends"][:-1])
