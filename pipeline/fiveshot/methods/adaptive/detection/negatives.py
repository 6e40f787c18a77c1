"""Keeps a bounded set of negative frames, however many are offered."""

import numpy as np
import torch

from fiveshot.methods.adaptive.network.frame_encoder import Frames


class NegativePool:
    """The `hard` frames that are most like the shots, and `plain` more that are drawn evenly."""

    def __init__(self, positives: Frames, hard: int, plain: int) -> None:
        self._positives, self._hard, self._plain = positives.embeddings, hard, plain
        self.frames = positives[:0]
        self._nearness, self._lots = np.empty(0), np.empty(0)
        self._rng = np.random.default_rng(0)

    def add(self, frames: Frames) -> None:
        nearness = (frames.embeddings @ self._positives.T).amax(1).cpu().numpy()
        nearness = np.r_[self._nearness, nearness]
        lots = np.r_[self._lots, self._rng.random(len(frames))]
        hardest, rest = np.split(np.argsort(-nearness, kind="stable"), [self._hard])
        kept = np.r_[hardest, rest[np.argsort(lots[rest])[: self._plain]]]
        self.frames = Frames.join([self.frames, frames])[torch.from_numpy(kept)]
        self._nearness, self._lots = nearness[kept], lots[kept]
