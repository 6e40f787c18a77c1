"""A recording as a grid of spectrogram windows whose length follows the shots."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor

from fiveshot.core.arrays import Flags, Floats, Integers, Intervals
from fiveshot.core.intervals import gaps, overlaps
from fiveshot.core.settings import Settings
from fiveshot.core.thinning import even_middles
from fiveshot.detection.examples import Marked
from fiveshot.methods.patches.front_end.excerpts import Frames, excerpt, resized
from fiveshot.methods.patches.network.encoders import Encoder

# Small enough for a batch's activations to stay in the processor's cache.
BATCH_FRAMES = 128
BATCH_FRAMES_ON_GPU = 8192
SHIFT_SECONDS = 0.05


class WindowSettings(Settings):
    length: PositiveFloat = 0.8
    """As a multiple of the median shot."""
    shortest_frames: PositiveInt = 4
    longest_frames: PositiveInt = 128
    hop: float = Field(default=0.75, gt=0, le=1)
    """As a share of the window."""
    shifts: NonNegativeInt = 0
    """Extra copies of each positive, moved by 50 ms steps in both directions by turns."""


def shift_seconds(copies: int) -> Floats:
    """0, then -50 ms, +50 ms, -100 ms and so on."""
    order = np.arange(copies + 1)
    return SHIFT_SECONDS * ((order + 1) // 2) * np.where(order % 2, -1, 1)


@dataclass(frozen=True)
class Grid:
    """Window i is centred on the middle of cell i, and cells are `hop` frames long.

    Sizes are in frames, and times in the recording's own seconds, whatever the playback speed.
    """

    length: int
    hop: int
    width: int
    """The frames that a window is averaged down to."""
    frame_seconds: float

    @classmethod
    def following(
        cls, shot_seconds: float, frame_seconds: float, widest: int, settings: WindowSettings
    ) -> "Grid":
        frames = round(settings.length * shot_seconds / frame_seconds)
        length = min(max(frames, settings.shortest_frames), settings.longest_frames)
        return cls(length, max(1, int(settings.hop * length)), min(length, widest), frame_seconds)

    def count(self, frames: int) -> int:
        return math.ceil(frames / self.hop)

    def number_at(self, seconds: float) -> int:
        return int(seconds / self.frame_seconds / self.hop)

    def first_frames(self, numbers: Integers) -> Integers:
        return numbers * self.hop - (self.length - self.hop) // 2

    def cells(self, numbers: Integers) -> Intervals:
        """(windows, 2): the time that each window's score stands for."""
        centres = self.first_frames(numbers) + (self.length - 1) / 2
        return (centres[:, None] + [-self.hop / 2, self.hop / 2]) * self.frame_seconds

    def in_gaps(self, marked: Marked) -> Integers:
        """The windows whose middle half lies in the gaps."""
        numbers = np.arange(self.number_at(marked.end))
        quarter = self.length * self.frame_seconds / 4
        middles = self.cells(numbers).mean(axis=1, keepdims=True) + [-quarter, quarter]
        return numbers[~overlaps(middles, gaps(marked.gaps, np.inf))]

    def covering(self, start: float, end: float, shifts: int) -> Integers:
        """The first frames of windows spread evenly over a shot, and of their shifted copies."""
        slack = max(0, (end - start) / self.frame_seconds - self.length)
        count = 1 + round(slack / self.hop)
        offsets = np.linspace(-slack / 2, slack / 2, count) if count > 1 else np.zeros(1)
        middles = ((start + end) / 2 + shift_seconds(shifts)[:, None]) / self.frame_seconds
        return np.round(middles + offsets - (self.length - 1) / 2).astype(int).ravel()


class EmbeddedWindows:
    """Cuts one spectrogram's windows and embeds them. Embeddings are (windows, size)."""

    def __init__(
        self,
        spectrogram: Frames,
        grid: Grid,
        encoder: Encoder,
        *,
        is_ignored: Flags | None = None,
        shifts: int = 0,
    ) -> None:
        """Bands that are ignored read as the training set's mean, as masked ones did."""
        self.grid, self.count = grid, grid.count(len(spectrogram))
        self._spectrogram, self._encoder = spectrogram, encoder
        self._is_ignored, self._shifts = is_ignored, shifts
        frames = BATCH_FRAMES if encoder.mean.device.type == "cpu" else BATCH_FRAMES_ON_GPU
        self._batch = max(1, frames // grid.width)

    def patches(self, first_frames: Integers) -> Iterator[Floats]:
        """Batches of (windows, width, bands)."""
        length, firsts = self.grid.length, first_frames.tolist()
        for at in range(0, len(firsts), self._batch):
            cut = [excerpt(self._spectrogram, i, i + length) for i in firsts[at : at + self._batch]]
            patches = resized(np.stack(cut), self.grid.width)
            if self._is_ignored is not None:
                patches[..., self._is_ignored] = float(self._encoder.mean)
            yield patches

    def embed(self, patches: Floats) -> Tensor:
        return self._encoder(torch.from_numpy(patches).to(self._encoder.mean.device))

    def at_frames(self, first_frames: Integers) -> Tensor:
        return torch.cat([self.embed(patches) for patches in self.patches(first_frames)])

    def covering(self, start: float, end: float, most: int) -> Tensor:
        """The windows that stand for one marked span."""
        firsts = self.grid.covering(start, end, self._shifts)
        return self.at_frames(firsts[even_middles(len(firsts), most)])

    def blocks(self, first_number: int) -> Iterator[tuple[Integers, Tensor]]:
        """Every window from this one on, with its number."""
        size = 16 * self._batch
        for first in range(first_number, self.count, size):
            numbers = np.arange(first, min(first + size, self.count))
            yield numbers, self.at_frames(self.grid.first_frames(numbers))
