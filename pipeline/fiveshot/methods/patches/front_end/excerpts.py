"""Turns a stretch of spectrogram into a network's input, alike in training and in detection."""

from functools import lru_cache
from typing import Protocol

import numpy as np

from fiveshot.core.arrays import Floats

# The 25 ms that the official baseline adds to both ends of an event.
OFFICIAL_MARGIN_FRAMES = 2


class Frames(Protocol):
    """A spectrogram of (frames, bands): in memory, in a store, or computed as it is read."""

    def __len__(self) -> int: ...

    def __getitem__(self, frames: slice, /) -> Floats: ...


@lru_cache(maxsize=1024)
def _averaging(length: int, width: int) -> Floats:
    edges, frames = np.linspace(0, length, width + 1)[:, None], np.arange(length)
    shared = np.minimum(edges[1:], frames + 1) - np.maximum(edges[:-1], frames)
    return (shared.clip(min=0) * width / length).astype(np.float32)


def resized(frames: Floats, width: int) -> Floats:
    """(..., length, bands) averaged or stretched in time to (..., width, bands)."""
    length = frames.shape[-2]
    return frames.astype(np.float32) if length == width else _averaging(length, width) @ frames


def excerpt(spectrogram: Frames, start: int, stop: int) -> Floats:
    """Frames `start` to `stop`, with the first or last frame repeated beyond the ends."""
    if start >= 0 and stop <= len(spectrogram):
        return spectrogram[start:stop]
    wanted = np.arange(start, stop).clip(0, len(spectrogram) - 1)
    return spectrogram[wanted[0] : wanted[-1] + 1][wanted - wanted[0]]


def repeated(frames: Floats, width: int) -> Floats:
    """A short stretch repeated in time and cut to `width`, as the official baseline does."""
    return frames[np.arange(width) % len(frames)].astype(np.float32)


def official_starts(length: int, width: int, hop: int) -> list[int]:
    """The baseline's windows over an event: one at each hop, then one flush with the end."""
    return [*range(0, length - width, hop), max(0, length - width)]
