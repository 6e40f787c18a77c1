"""The interface that every detection method implements.

A method learns a target from the shots. The target then scores that recording, or any other, as
rows of (start, end, score). Decoding turns those rows into events.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, ClassVar, Protocol

from fiveshot.audio.samples import Audio
from fiveshot.core.arrays import ScoredIntervals
from fiveshot.core.model_file import ModelFile
from fiveshot.core.settings import Settings
from fiveshot.detection.shots import Shots

# Rows below this are not kept, so that hours of silence cost no memory.
LOWEST_SCORE = 0.05


class Target(Protocol):
    def score(self, audio: Audio, start: float) -> Iterator[ScoredIntervals]:
        """Blocks of rows in time order, covering the audio from `start` seconds on."""


class Method(Protocol):
    settings_class: ClassVar[type[Settings]]
    """What a system's `detection` section is checked against."""

    def __init__(self, model: ModelFile, settings: Any) -> None: ...

    def learn(
        self, audio: Audio, shots: Shots, stores: tuple[Path, ...]
    ) -> AbstractContextManager[Target]:
        """`stores` may hold this audio's features, which saves computing them."""
