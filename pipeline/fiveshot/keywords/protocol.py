"""The evaluation of section 3.3: AUPRC per keyword, then per recording."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from numpy.random import Generator
from sklearn.metrics import average_precision_score
from torch import Tensor

from fiveshot.core.arrays import Floats, Integers
from fiveshot.keywords.words import FEATURES, PATCH_FRAMES, first_frames
from fiveshot.methods.patches.detection.windows import EmbeddedWindows, Grid, shift_seconds
from fiveshot.methods.patches.network.few_shot import FewShotNetwork

FEWEST_OCCURRENCES = 10
MOST_KEYWORDS = 10
DRAWS = 10
# "All" negatives are the recording's half-second windows, a quarter of a second apart.
NEGATIVE_HOP_FRAMES = 25
ALL = 0


@dataclass(frozen=True)
class Trial:
    p: int
    """Positive examples."""
    n: int = ALL
    """Negative examples."""
    x: int = 0
    """Shifted copies of each positive."""


NEGATIVE_COUNTS = (1, 5, 10, 20, 50, 100, ALL)
COMPARISON_TRIALS = [Trial(p=1), Trial(p=5)]
SWEEP_TRIALS = [
    *(Trial(p=p, x=x) for p in range(1, 6) for x in (0, 2, 4)),
    *(Trial(p=5, n=n) for n in NEGATIVE_COUNTS if n != ALL),
]


def choose_keywords(rng: Generator, words: pd.Series) -> list[str]:
    """Frequent words; if there are too many, one from each of ten bins of frequency."""
    counts = words.value_counts().sort_index().sort_values(kind="stable")
    frequent = counts.index[counts >= FEWEST_OCCURRENCES].to_numpy()
    bins = np.array_split(frequent, MOST_KEYWORDS)
    return [rng.choice(candidates) for candidates in bins if len(candidates)]


class EmbeddedReading:
    """One recording, embedded once for every trial."""

    def __init__(self, network: FewShotNetwork, spectrogram: Floats, words: pd.DataFrame) -> None:
        self._network, self._words = network, words
        width = min(PATCH_FRAMES, network.encoder.settings.frames)
        grid = Grid(PATCH_FRAMES, NEGATIVE_HOP_FRAMES, width, FEATURES.frame_seconds)
        self._windows = EmbeddedWindows(spectrogram, grid, network.encoder)
        self._middles = (words["start"] + words["end"]).to_numpy() / 2
        self._queries = self._windows.at_frames(first_frames(self._middles))
        self._negatives = torch.cat([block for _, block in self._windows.blocks(0)])
        self._against_all = self._affinity(self._negatives)

    def _affinity(self, examples: Tensor) -> Tensor:
        return self._network.affinity(self._network.summarise(examples), self._queries)

    def keyword_scores(self, keyword: str, trials: Sequence[Trial], seed: int) -> Iterator[float]:
        """Each trial's AUPRC over ten draws. The drawn examples are not among the queries."""
        is_keyword = (self._words["word"] == keyword).to_numpy()
        instances = np.flatnonzero(is_keyword)
        copies = self._with_shifts(instances, max(trial.x for trial in trials))
        for trial in trials:
            # The same draws in every trial, so that their differences are not sampling noise.
            rng, truths, scores = np.random.default_rng(seed), [], []
            for _ in range(DRAWS):
                drawn = rng.permutation(len(instances))[: trial.p]
                negatives = rng.permutation(len(self._negatives))[: trial.n]
                against = (
                    self._affinity(self._negatives[negatives]) if trial.n else self._against_all
                )
                margin = self._affinity(copies[: trial.x + 1, drawn].flatten(0, 1)) - against
                truths.append(np.delete(is_keyword, instances[drawn]))
                scores.append(np.delete(margin.cpu().numpy(), instances[drawn]))
            yield 100 * average_precision_score(np.concatenate(truths), np.concatenate(scores))

    def _with_shifts(self, instances: Integers, shifts: int) -> Tensor:
        """(1 + shifts, instances, size)."""
        shifted = [
            self._windows.at_frames(first_frames(self._middles[instances] + seconds))
            for seconds in shift_seconds(shifts)[1:]
        ]
        return torch.stack([self._queries[instances], *shifted])


def evaluate_reading(
    network: FewShotNetwork,
    spectrogram: Floats,
    words: pd.DataFrame,
    trials: Sequence[Trial],
    seed: int,
) -> list[dict[str, object]]:
    """One row for each keyword and trial."""
    keywords = choose_keywords(np.random.default_rng(seed), words["word"])
    if not keywords:
        return []
    reading = EmbeddedReading(network, spectrogram, words)
    seconds = (words["end"] - words["start"]).groupby(words["word"]).mean()
    return [
        {"keyword": keyword, "seconds": seconds[keyword], **vars(trial), "auprc": auprc}
        for keyword in keywords
        for trial, auprc in zip(trials, reading.keyword_scores(keyword, trials, seed), strict=True)
    ]


def summarise(scores: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """The mean and deviation over recordings of each recording's mean over keywords."""
    per_recording = scores.groupby([*by, "recording"])["auprc"].mean()
    return per_recording.groupby(by).agg(["mean", "std", "count"]).reset_index()
