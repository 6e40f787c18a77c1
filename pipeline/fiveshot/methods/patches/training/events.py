"""The labelled events of a training set, in memory, and the patches that are drawn from them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.random import Generator
from pydantic import Field, NonNegativeInt

from fiveshot.core.arrays import Flags, Floats, Integers, Intervals
from fiveshot.core.errors import InputError
from fiveshot.core.labelled import LabelledRecording
from fiveshot.core.settings import Settings
from fiveshot.methods.patches.front_end.excerpts import excerpt, resized
from fiveshot.methods.patches.front_end.mel import MelSettings
from fiveshot.methods.patches.front_end.store import read_store

MARGIN_FRAMES = 4
SHORTEST_FRAMES = 4
LONGEST_FRAMES = 128
# One event in this many, in classes that can spare it, is held out.
HELD_OUT_EVERY = 8


class MaskingSettings(Settings):
    """SpecAugment: each patch has one stretch of time and two of frequency set to the mean."""

    enabled: bool = False
    time_share: float = Field(default=0.25, ge=0, lt=1)
    bands: NonNegativeInt = 12


def patch_of(rng: Generator, event: Floats, width: int) -> Floats:
    """A window about as long as the event and a little off centre, as detection will meet it."""
    length = len(event) - 2 * MARGIN_FRAMES
    window = round(min(max(length * (0.5 + 0.6 * rng.random()), SHORTEST_FRAMES), LONGEST_FRAMES))
    slack = abs(length - window) + window / 4
    start = round((len(event) - window) / 2 + slack * (rng.random() - 0.5))
    start = min(max(start, 0), max(0, len(event) - window))
    return resized(event[start : start + window].astype(np.float32), width)


@dataclass(frozen=True)
class EventBank:
    """Each class's events, as spectrogram frames with a margin at both ends."""

    names: list[str]
    events: list[list[Floats]]
    features: MelSettings
    cut: Callable[[Generator, Floats, int], Floats] = patch_of

    @classmethod
    def gather(cls, sources: Iterable[tuple[Path, dict[str, Intervals]]]) -> "EventBank":
        """From feature stores, each with the times of its classes' events."""
        found, stored_as = defaultdict(list), []
        for store, classes in sources:
            with read_store(store) as (spectrogram, features):
                stored_as.append(features)
                for name, intervals in classes.items():
                    for start, end in (intervals / features.frame_seconds).round().astype(int):
                        stop = max(end, start + 1) + MARGIN_FRAMES
                        frames = excerpt(spectrogram, start - MARGIN_FRAMES, stop)
                        found[name].append(frames.astype(np.float16))
        return cls(sorted(found), [found[name] for name in sorted(found)], stored_as[0])

    @classmethod
    def of_training_set(cls, recordings: Sequence[LabelledRecording], stores: Path) -> "EventBank":
        bank = cls.gather(
            (
                stores / f"{recording.key}.h5",
                {
                    f"{recording.subset}/{name.casefold()}": events.positives
                    for name, events in recording.classes.items()
                },
            )
            for recording in recordings
        )
        if len(bank.names) < 2:
            raise InputError("training needs POS rows of at least two classes in the Training_Set")
        return bank

    @property
    def size(self) -> int:
        return sum(map(len, self.events))

    def statistics(self) -> tuple[float, float]:
        """The mean and deviation of all values, with every event weighing the same."""
        values = (event.astype(np.float32) for events in self.events for event in events)
        mean, square = np.mean([(v.mean(), (v * v).mean()) for v in values], axis=0, dtype=float)
        return mean, max(square - mean**2, 1e-12) ** 0.5

    def split(self) -> tuple["EventBank", "EventBank"]:
        """The events to train on and those held out. A small class is all in the first."""
        last = HELD_OUT_EVERY - 1
        kept = [[e for i, e in enumerate(c) if i % HELD_OUT_EVERY != last] for c in self.events]
        held_out = [events[last::HELD_OUT_EVERY] for events in self.events]
        return replace(self, events=kept), replace(self, events=held_out if any(held_out) else kept)

    def split_classes(self, ways: int) -> tuple["EventBank", "EventBank"]:
        """Classes to train on, and unseen ones to stop on. If none can be spared, both are all."""
        usable = [i for i, events in enumerate(self.events) if len(events) >= 2]
        spared = usable[1::HELD_OUT_EVERY]
        if len(spared) < 2 or len(usable) - len(spared) < ways:
            return self._only(usable), self._only(usable)
        return self._only([i for i in usable if i not in spared]), self._only(spared)

    def _only(self, labels: list[int]) -> "EventBank":
        names, events = [self.names[i] for i in labels], [self.events[i] for i in labels]
        return replace(self, names=names, events=events)

    def balanced_classes(self, rng: Generator, count: int) -> Integers:
        """Class numbers, all equally likely however many events they have."""
        return rng.choice([i for i, events in enumerate(self.events) if events], count)

    def distinct_classes(self, rng: Generator, wanted: int, fewest: int) -> Integers:
        if len(self.names) < fewest:
            raise InputError(
                f"the training set has {len(self.names)} classes with two or more events, but an"
                f" episode needs {fewest}; lower `ways`"
            )
        return rng.permutation(len(self.names))[:wanted]

    def patches(self, rng: Generator, label: int, picks: Integers, width: int) -> Floats:
        """(picks, width, bands): one patch from each of these events of one class."""
        return np.stack([self.cut(rng, self.events[label][i], width) for i in picks])

    def class_size(self, label: int) -> int:
        return len(self.events[label])

    def draw(self, rng: Generator, classes: Integers, width: int) -> Floats:
        """One patch from a random event of each of these classes."""
        chosen = [self.events[c][rng.integers(len(self.events[c]))] for c in classes]
        return np.stack([self.cut(rng, event, width) for event in chosen])


def masked(rng: Generator, patches: Floats, fill: float, settings: MaskingSettings) -> Floats:
    if not settings.enabled:
        return patches
    count, frames, bands = patches.shape

    def stretches(size: int, longest: int) -> Flags:
        lengths = rng.integers(min(longest, size) + 1, size=(count, 1))
        offsets = np.arange(size) - rng.integers(size - lengths + 1)
        return (offsets >= 0) & (offsets < lengths)

    in_time = stretches(frames, round(settings.time_share * frames))[:, :, None]
    in_frequency = (stretches(bands, settings.bands) | stretches(bands, settings.bands))[:, None]
    return np.where(in_time | in_frequency, np.float32(fill), patches)
