"""What every detection method implements: examples give a target, and a target scores any audio."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from fiveshot.audio.samples import Audio
from fiveshot.core.arrays import Floats
from fiveshot.core.model_file import ModelFile
from fiveshot.core.settings import Settings
from fiveshot.detection.events import Events
from fiveshot.detection.examples import Examples

# Targets scan a recording abreast. One that takes longer steps makes the others decode it again.
LONGEST_STEP_SAMPLES = 2**23


@dataclass(frozen=True)
class Target:
    """What a method learnt of one sound. It is plain data, so a saved target is the same target."""

    shot_seconds: Floats
    """(shots,): the length of every positive example."""
    band_hz: tuple[float, float] | None
    """The frequencies that the person drew, if they drew any."""
    values: dict[str, Any]
    """The method's own numbers and words, as JSON can hold them."""
    tensors: dict[str, NDArray[Any]]
    """The method's own arrays."""
    shot_features: Floats = field(default_factory=lambda: np.empty((0, 0), np.float16))
    """(some shots, size), comparable with the features of this target's events."""


Scan: TypeAlias = Iterator[tuple[Events, float]]
"""Blocks of scores in time order, each with the second that it reaches."""


class Method(Protocol):
    settings_class: ClassVar[type[Settings]]
    """What a system's `detection` section is checked against."""
    most_examples: tuple[int, int]
    """Of more positives or negatives than these, it learns from an even sample."""

    def __init__(self, model: ModelFile, settings: Any) -> None: ...

    def learn(self, examples: Examples, earlier: Target | None = None) -> Target:
        """With `earlier`, whose audio may be gone, the examples add to what it knows.

        They may then be negatives alone, and features stay comparable with the earlier ones.
        """

    def scan(self, target: Target, audio: Audio, start: float) -> Scan:
        """From `start` seconds on."""


@runtime_checkable
class SharesWork(Protocol):
    """A method that searches for a family of like sounds in less time than for each alone."""

    def learn_family(self, family: Sequence[Examples]) -> list[Target]:
        """Each target can still scan by itself, and then finds the same events."""

    def scan_each(
        self, targets: Sequence[Target], audio: Audio, starts: Sequence[float]
    ) -> list[Scan]:
        """Targets of one family share their work, as long as their scans keep abreast."""


def shot_seconds(examples: Examples, earlier: Target | None) -> Floats:
    return np.r_[earlier.shot_seconds if earlier else [], examples.shot_seconds]
