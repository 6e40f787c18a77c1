"""The official template baseline: normalised cross-correlation with each shot's spectrogram."""

import math
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import ClassVar

import numpy as np
from scipy.signal import find_peaks

from fiveshot.audio.samples import Audio
from fiveshot.audio.spectrum import power_spectrum
from fiveshot.core.arrays import Floats, Intervals
from fiveshot.core.model_file import ModelFile
from fiveshot.core.settings import Settings
from fiveshot.detection.events import Events
from fiveshot.detection.examples import Examples, Marked
from fiveshot.detection.method import Target, shot_seconds
from fiveshot.methods.patches.detection.sampling import (
    in_surroundings,
    packed,
    sampled,
    thinned,
    unpacked,
)

WINDOWS_PER_SECOND = 10
# A template leaves out this many bins at each edge, and so can shift by as many.
TRIMMED_BINS = 2
BLOCK_VALUES = 2**21
# A bin's median is taken over at most this many runs of frames, spread over the recording.
MEDIAN_RUNS, MEDIAN_RUN_FRAMES = 128, 8
# Each template is one more pass over the audio.
MOST_TEMPLATES, MOST_NEGATIVES = 50, 256
# The threshold stays this far from a marked negative's correlation, and from 0 and 1.
CLEARANCE = 0.001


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
    most_examples = MOST_TEMPLATES, MOST_NEGATIVES

    def __init__(self, model: ModelFile, settings: TemplateDetection) -> None:
        self._settings = settings

    def learn(self, examples: Examples, earlier: Target | None = None) -> Target:
        """The threshold is the baseline's, or just above the best marked negative."""
        sample = sampled(examples, *self.most_examples)
        rate = earlier.values["rate"] if earlier else _lowest_rate(sample)
        templates = unpacked("templates", earlier.tensors) if earlier else []
        for whitened, spans in _spans(sample, rate, lambda marked: marked.positives):
            templates += [whitened.read(*span)[:, TRIMMED_BINS:-TRIMMED_BINS] for span in spans]
        templates = thinned(templates, MOST_TEMPLATES)
        pairs = combinations(sorted(templates, key=len), 2)
        alike = [float(correlations(longer, [shorter])[0].max()) for shorter, longer in pairs]
        false_alarms = [earlier.values["best_negative"] if earlier else 0.0]
        for whitened, spans in _spans(sample, rate, lambda marked: marked.negatives):
            false_alarms += [_best_within(whitened, *span, templates) for span in spans]
        threshold = max(
            max(alike, default=self._settings.lone_shot_threshold), max(false_alarms) + CLEARANCE
        )
        values = {"threshold": min(threshold, 1 - CLEARANCE), "best_negative": max(false_alarms)}
        return Target(
            shot_seconds(examples, earlier),
            (earlier or examples).band_hz,
            values | {"rate": rate},
            packed("templates", templates),
        )

    def scan(self, target: Target, audio: Audio, start: float) -> Iterator[tuple[Events, float]]:
        """A score for each correlation peak, scaled so that the baseline's threshold is 0.5."""
        shots, threshold = unpacked("templates", target.tensors), target.values["threshold"]
        whitened = Whitened(audio.resampled(target.values["rate"]))
        begin = math.ceil(start / whitened.frame_seconds + 1) if start else 0
        curves = _curves(whitened, shots, begin, whitened.frames)
        rows = []
        for shot, curve in zip(shots, curves, strict=True):
            peaks, found = find_peaks(curve, height=0, distance=len(shot))
            times = (begin + peaks[:, None] - 1 + [0, len(shot)]) * whitened.frame_seconds
            scores = np.interp(found["peak_heights"], [0, threshold, 1], [0, 0.5, 1])
            rows.append(np.column_stack([times, scores]))
        joined = np.concatenate(rows)
        joined = joined[np.argsort(joined[:, 0], kind="stable")]
        yield Events.plain(joined[:, :2], joined[:, 2]), audio.seconds


def _lowest_rate(examples: Examples) -> int:
    return min(audio.rate for marked, audio in examples.opened() if len(marked.positives))


def _spans(
    examples: Examples, rate: int, kind: Callable[[Marked], Intervals]
) -> Iterator[tuple[Whitened, list[tuple[int, int]]]]:
    """Each recording that has spans of this kind, with their first and last frames."""
    having = tuple(marked for marked in examples.recordings if len(kind(marked)))
    for marked, audio in in_surroundings(Examples(having)):
        whitened = Whitened(audio.resampled(rate))
        spans = kind(marked) / whitened.frame_seconds + 1
        yield whitened, [(math.floor(start), math.ceil(end)) for start, end in spans]


def _best_within(whitened: Whitened, first: int, last: int, templates: list[Floats]) -> float:
    """The highest correlation of any template whose middle lies in these frames."""
    halves = [len(template) // 2 for template in templates]
    curves = _curves(whitened, templates, first - max(halves), last)
    inside = (
        curve[max(halves) - half :][: last - first]
        for curve, half in zip(curves, halves, strict=True)
    )
    return float(max(curve.max(initial=0) for curve in inside))


def _curves(whitened: Whitened, templates: list[Floats], first: int, last: int) -> list[Floats]:
    """Each template's correlation when it starts at each of these frames, as far as it fits."""
    longest = max(map(len, templates))
    size = max(BLOCK_VALUES // whitened.bins, 2 * longest)
    blocks: list[list[Floats]] = [[np.empty(0, np.float32)] for _ in templates]
    for at in range(first, min(last, whitened.frames), size):
        count = min(size, last - at)
        image = whitened.read(at, min(at + count + longest - 1, whitened.frames))
        for curve, block in zip(blocks, correlations(image, templates), strict=True):
            curve.append(block[:count].astype(np.float32))
    return [np.concatenate(curve) for curve in blocks]
