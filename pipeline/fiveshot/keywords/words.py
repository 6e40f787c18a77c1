"""The table of all words, with each reader's role, and the half-second patches around them."""

from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator

from fiveshot.core.arrays import Floats, Integers
from fiveshot.core.errors import InputError
from fiveshot.methods.patches.front_end.excerpts import excerpt, resized
from fiveshot.methods.patches.front_end.mel import MelSettings
from fiveshot.methods.patches.front_end.store import read_store

FEATURES = MelSettings(scaling="log", rate=16_000, fft=1024, window=400, hop=160, bands=128)
PATCH_FRAMES = 51
READER_RATIO = {"training": 138, "validation": 15, "test": 30}
STATISTICS_CLASSES = 200


def assign_roles(readers: list[str], seed: int) -> dict[str, str]:
    """The paper's ratio. Two readers include a test reader, and four a validation one."""
    order = np.random.default_rng(seed).permutation(sorted(set(readers))).tolist()
    share = len(order) / sum(READER_RATIO.values())
    test = max(round(share * READER_RATIO["test"]), len(order) >= 2)
    validation = max(round(share * READER_RATIO["validation"]), len(order) >= 4)
    roles = ["test"] * test + ["validation"] * validation + ["training"] * len(order)
    return dict(zip(order, roles, strict=False))


def read_words(path: Path) -> pd.DataFrame:
    """Columns: corpus, reader, role, recording, start, end, word."""
    # Without these, the word "nan" and the reader "19" would become numbers.
    texts = dict.fromkeys(("corpus", "reader", "recording", "word"), str)
    return pd.read_csv(path, dtype=texts, keep_default_na=False)


def first_frames(middle_seconds: Floats) -> Integers:
    """Where the patches centred on these times start."""
    return np.round(middle_seconds / FEATURES.frame_seconds).astype(int) - PATCH_FRAMES // 2


class WordExamples:
    """Training examples. A class is one word by one reader, and an episode has one reader."""

    features = FEATURES

    def __init__(self, words: pd.DataFrame, stores: Path, fewest_instances: int) -> None:
        self._stores = stores
        words = words.assign(first=first_frames((words["start"] + words["end"]).to_numpy() / 2))
        self._classes: list[list[tuple[str, int]]] = []
        self._readers: list[range] = []
        for _, spoken in words.groupby(["corpus", "reader"]):
            before = len(self._classes)
            self._classes += [
                list(zip(instances["recording"], instances["first"], strict=True))
                for _, instances in spoken.groupby("word")
                if len(instances) >= max(2, fewest_instances)
            ]
            self._readers.append(range(before, len(self._classes)))
        self.size = sum(map(len, self._classes))

    def class_size(self, label: int) -> int:
        return len(self._classes[label])

    def statistics(self) -> tuple[float, float]:
        rng = np.random.default_rng(0)
        labels = rng.permutation(len(self._classes))[:STATISTICS_CLASSES]
        patches = np.array(
            [self.patches(rng, label, np.arange(2), PATCH_FRAMES) for label in labels]
        )
        return float(patches.mean()), float(patches.std())

    def distinct_classes(self, rng: Generator, wanted: int, fewest: int) -> Integers:
        able = [classes for classes in self._readers if len(classes) >= fewest]
        if not able:
            raise InputError(f"no reader has {fewest} words that occur often enough for an episode")
        # A reader with more words has more to teach.
        sizes = np.array([len(classes) for classes in able])
        return rng.permutation(able[rng.choice(len(able), p=sizes / sizes.sum())])[:wanted]

    def patches(self, rng: Generator, label: int, picks: Integers, width: int) -> Floats:
        instances = [self._classes[label][i] for i in picks]
        # No file stays open, so that the examples can be sent to a loader process.
        with ExitStack() as stack:
            spectrograms = {
                name: stack.enter_context(read_store(self._stores / f"{name}.h5"))[0]
                for name in {name for name, _ in instances}
            }
            frames = [excerpt(spectrograms[name], at, at + PATCH_FRAMES) for name, at in instances]
        return resized(np.stack(frames), width)
