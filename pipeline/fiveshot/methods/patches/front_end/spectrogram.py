"""Random access to a recording's spectrogram, which is never held or stored whole."""

from collections.abc import Iterator

import numpy as np

from fiveshot.audio.samples import Audio
from fiveshot.core.arrays import Floats
from fiveshot.methods.patches.front_end.mel import (
    BLOCK_FRAMES,
    MelSettings,
    frame_count,
    spectrogram_blocks,
)
from fiveshot.methods.patches.front_end.speed import Played


class Spectrogram:
    """Sliced like an array of (frames, bands). Reading in time order computes each frame once."""

    def __init__(self, audio: Audio, settings: MelSettings, speed: float = 1) -> None:
        self._audio, self._settings = Played(audio, speed, settings.rate), settings
        self._held: dict[int, Floats] = {}
        self._following: dict[int, Iterator[Floats]] = {}
        """The computation under way, by the number of the block that it gives next."""

    def __len__(self) -> int:
        return frame_count(self._audio, self._settings)

    def __getitem__(self, frames: slice) -> Floats:
        start, stop, _ = frames.indices(len(self))
        first, last = start // BLOCK_FRAMES, (stop - 1) // BLOCK_FRAMES
        self._held = {number: self._block(number) for number in range(first, last + 1)}
        return np.concatenate(
            [
                block[max(0, start - number * BLOCK_FRAMES) : stop - number * BLOCK_FRAMES]
                for number, block in self._held.items()
            ]
        )

    def _block(self, number: int) -> Floats:
        if number in self._held:
            return self._held[number]
        blocks = self._following.get(number) or spectrogram_blocks(
            self._audio, self._settings, number
        )
        self._following = {number + 1: blocks}
        return next(blocks)
