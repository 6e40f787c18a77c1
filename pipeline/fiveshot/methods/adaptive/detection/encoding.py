"""The adaptive encoder, for one set of shots."""

from collections.abc import Sequence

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


class ShotEncoder:
    """The encoder, told the shots' peak power and their spectrum, (2, bands)."""

    def __init__(self, encoder: FrameEncoder, peak: float, profile: Floats) -> None:
        self._encoder, self.peak, self.profile = encoder, peak, profile
        self.device = next(encoder.parameters()).device
        self._profile = torch.tensor(profile, device=self.device)

    @classmethod
    def following(
        cls, encoder: FrameEncoder, shots: Sequence[tuple[Levels, Integers]]
    ) -> "ShotEncoder":
        """From each recording's levels, with the (first, last) frames of its shots."""
        peak = max(levels.peak(spans) for levels, spans in shots if len(spans))
        heard = [levels.read(*span, peak) for levels, spans in shots for span in spans.tolist()]
        return cls(encoder, peak, shot_profile(torch.from_numpy(np.concatenate(heard))).numpy())

    def loudness(self, levels: Levels, first: int, last: int) -> Floats:
        """Each frame's level in its loudest few bands, smoothed a little."""
        loudest = np.sort(levels.read(first, last, self.peak))[:, -LOUD_BANDS:].mean(axis=1)
        return uniform_filter1d(loudest, SMOOTHING_FRAMES)

    def encode(self, levels: Levels, first: int, last: int) -> Frames:
        """Frames `first` to `last`, as they would come out of encoding the whole recording."""
        start, stop = max(0, first - ENCODER_CONTEXT), min(levels.frames, last + ENCODER_CONTEXT)
        values = torch.from_numpy(levels.read(start, stop, self.peak)).to(self.device)
        parts = []
        for at in range(first - start, last - start, ENCODER_FRAMES):
            lead = min(at, ENCODER_CONTEXT)
            piece = values[None, at - lead : at + ENCODER_FRAMES + ENCODER_CONTEXT]
            count = min(ENCODER_FRAMES, last - start - at)
            parts.append(self._encoder(piece, self._profile[None])[0][lead : lead + count])
        return Frames.join(parts)
