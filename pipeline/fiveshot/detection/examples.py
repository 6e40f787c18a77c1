"""All that a detector is told about one sound. Times are in seconds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from fiveshot.audio.samples import Audio
from fiveshot.audio.source import Source, opened
from fiveshot.core.arrays import Floats, Intervals
from fiveshot.core.intervals import gaps, lengths, no_intervals


@dataclass(frozen=True)
class Marked:
    """One recording, with what is known of it. Each kind of span is in onset order."""

    source: Source
    positives: Intervals = field(default_factory=no_intervals)
    negatives: Intervals = field(default_factory=no_intervals)
    """Sounds that a person said are not the target."""
    unknown: Intervals = field(default_factory=no_intervals)
    """Stretches that are neither examples nor counter-examples."""
    complete: bool = False
    """Whether every occurrence up to the last positive is marked, as in the challenge."""
    is_clip: bool = False
    """Whether the recording was cut out around its one span, with little or no noise beside it."""

    @property
    def end(self) -> float:
        return float(self.positives[:, 1].max(initial=0))

    @property
    def gaps(self) -> Intervals:
        """What is neither positive nor unknown before the last positive ends."""
        return gaps(np.r_[self.positives, self.unknown], self.end)


@dataclass(frozen=True)
class Examples:
    """Any number of recordings, at any rates. Some may hold negatives alone."""

    recordings: tuple[Marked, ...]
    band_hz: tuple[float, float] | None = None
    """The frequencies that the person drew around the positives."""

    @classmethod
    def pooled(cls, parts: Sequence["Examples"]) -> "Examples":
        """As if they were all of one sound. If one has no band, the whole has none."""
        recordings = tuple(marked for part in parts for marked in part.recordings)
        bands = [part.band_hz for part in parts if part.band_hz]
        if len(bands) < len(parts):
            return cls(recordings)
        return cls(recordings, (min(low for low, _ in bands), max(high for _, high in bands)))

    @property
    def shot_seconds(self) -> Floats:
        """The length of every positive."""
        return np.concatenate([lengths(marked.positives) for marked in self.recordings])

    @property
    def negative_count(self) -> int:
        return sum(len(marked.negatives) for marked in self.recordings)

    def opened(self) -> Iterator[tuple[Marked, Audio]]:
        """Each recording with its sound, which stays open until the next one is asked for."""
        for marked in self.recordings:
            with opened(marked.source) as audio:
                yield marked, audio
