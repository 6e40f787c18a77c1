"""A recording as the adaptive encoder sees it: any stretch on demand, in bounded memory."""

import math
from collections import OrderedDict
from dataclasses import dataclass


import numpy as np
import torch
from torch import Tensor

from fiveshot.arrays import Floats
from fiveshot.features.bands import BandPower, log_levels
from fiveshot.models.adaptive import ENCODER_CONTEXT, FrameEncoder, Frames

# A tile's noise floor depends on this many tiles to each side.
FLOOR_CONTEXT_TILES = 2
TILES_READ_AT_ONCE = 4
READS_REMEMBERED = 64
# Small enough for the encoder's activations to stay in the processor's cache.
ENCODER_FRAMES = 1024


class Levels:
    """Noise-relative levels. Any stretch has the values that it has in the whole recording."""

    def __init__(self, power: BandPower) -> None:
        self._power, self._tile = power, power.settings.floor_frames
        self._size = TILES_READ_AT_ONCE * self._tile
        self._remembered: OrderedDict[int, Floats] = OrderedDict()
        self.frames, self.frame_seconds = power.frames, power.frame_seconds

    def power(self, first: int, last: int) -> Floats:
        numbers = range(first // self._size, math.ceil(last / self._size))
        joined = np.concatenate([self._read(number) for number in numbers])
        return joined[first % self._size :][: last - first]

    def read(self, first: int, last: int, shot_peak: float) -> Floats:
        start = max(0, first // self._tile - FLOOR_CONTEXT_TILES) * self._tile
        stop = min(self.frames, (math.ceil(last / self._tile) + FLOOR_CONTEXT_TILES) * self._tile)
        levels = log_levels(self.power(start, stop), self._power.settings, shot_peak)
        return levels[first - start : last - start]

    def _read(self, number: int) -> Floats:
        if number not in self._remembered:
            if len(self._remembered) == READS_REMEMBERED:
                self._remembered.popitem(last=False)
            first = number * self._size
            self._remembered[number] = self._power.read(first, min(first + self._size, self.frames))
        return self._remembered[number]


@dataclass(frozen=True)
class Listener:
    """The encoder, attuned to one set of shots."""

    encoder: FrameEncoder
    shot_peak: float
    profile: Tensor

    def encode(self, levels: Levels, first: int, last: int) -> Frames:
        start, stop = max(0, first - ENCODER_CONTEXT), min(levels.frames, last + ENCODER_CONTEXT)
        values = torch.from_numpy(levels.read(start, stop, self.shot_peak)).to(self.profile.device)
        parts = []
        for at in range(first - start, last - start, ENCODER_FRAMES):
            lead = min(at, ENCODER_CONTEXT)
            piece = values[None, at - lead : at + ENCODER_FRAMES + ENCODER_CONTEXT]
            count = min(ENCODER_FRAMES, last - start - at)
            parts.append(self.encoder(piece, self.profile[None])[0][lead : lead + count])
        return Frames.join(parts)
