"""The adaptive encoder, attuned to one set of shots."""

import numpy as np
import torch
from scipy.ndimage import uniform_filter1d

from fiveshot.core.arrays import Floats, Integers
from fiveshot.methods.adaptive.front_end.levels import Levels
from fiveshot.methods.adaptive.network.frame_encoder import (
    ENCODER_CONTEXT,
    FrameEncoder,
    Frames,
    shot_profile,
)

# Small enough for the encoder's activations to stay in the processor's cache.
ENCODER_FRAMES = 1024
LOUD_BANDS = 4
SMOOTHING_FRAMES = 5


class Listener:
    def __init__(self, encoder: FrameEncoder, levels: Levels, shots: Integers) -> None:
        self._encoder, self._peak = encoder, levels.peak(shots)
        self.device = next(encoder.parameters()).device
        heard = [levels.read(first, last, self._peak) for first, last in shots.tolist()]
        self._profile = shot_profile(torch.from_numpy(np.concatenate(heard))).to(self.device)

    def loudness(self, levels: Levels, first: int, last: int) -> Floats:
        """Each frame's level in its loudest few bands, smoothed a little."""
        loudest = np.sort(levels.read(first, last, self._peak))[:, -LOUD_BANDS:].mean(axis=1)
        return uniform_filter1d(loudest, SMOOTHING_FRAMES)

    def encode(self, levels: Levels, first: int, last: int) -> Frames:
        """Frames `first` to `last`, as they would come out of encoding the whole recording."""
        start, stop = max(0, first - ENCODER_CONTEXT), min(levels.frames, last + ENCODER_CONTEXT)
        values = torch.from_numpy(levels.read(start, stop, self._peak)).to(self.device)
        parts = []
        for at in range(first - start, last - start, ENCODER_FRAMES):
            lead = min(at, ENCODER_CONTEXT)
            piece = values[None, at - lead : at + ENCODER_FRAMES + ENCODER_CONTEXT]
            count = min(ENCODER_FRAMES, last - start - at)
            parts.append(self._encoder(piece, self._profile[None])[0][lead : lead + count])
        return Frames.join(parts)
