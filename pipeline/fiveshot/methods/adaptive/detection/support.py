"""Gathers the adaptive detector's positive and negative frames, however long the recording."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import torch
from pydantic import Field, PositiveInt

from fiveshot.core.arrays import Intervals
from fiveshot.core.intervals import lengths
from fiveshot.core.settings import Settings
from fiveshot.detection.shots import Shots
from fiveshot.methods.adaptive.detection.encoding import Listener
from fiveshot.methods.adaptive.front_end.levels import Levels
from fiveshot.methods.adaptive.network.frame_encoder import FrameEncoder, Frames
from fiveshot.methods.adaptive.network.locator import (
    AdaptiveNetwork,
    Head,
    Support,
    event_frames,
)

GAP_BLOCK_FRAMES = 4096
MOST_FRAMES_A_SHOT = 96


class SupportSettings(Settings):
    hard_negatives: PositiveInt = 256
    """Of many negative frames, this many that are most like the shots are kept,"""
    plain_negatives: PositiveInt = 128
    """and this many that are spread evenly."""
    surrounding_frames: PositiveInt = 12_000
    """Where the marking is incomplete, negatives come from this many frames around the shots."""
    unlabelled_frames: PositiveInt = 600
    """The first fit is against this many of the loudest of those, and as many spread evenly."""
    suspicion: float = Field(default=0.3, gt=0, lt=1)
    """Reselection removes every event above this score from the negatives."""


@dataclass(frozen=True)
class Fit:
    heads: list[Head]
    density: float
    """The share of time that the target seems to fill."""


class SupportBuilder:
    """Holds the shots' frames, and pairs them with a bounded choice of negatives."""

    def __init__(
        self, encoder: FrameEncoder, levels: Levels, marks: Intervals, settings: SupportSettings
    ) -> None:
        self.levels, self.settings, self.spans = levels, settings, levels.spans(marks)
        self.listener = Listener(encoder, levels, self.spans)
        frames = Frames.join([self.listener.encode(levels, *span) for span in self.spans.tolist()])
        _, reach, shot = event_frames(torch.from_numpy(self.spans).to(self.listener.device))
        # A shot far longer than the others is thinned.
        kept = reach[:, 0].long() % (reach.sum(1) / MOST_FRAMES_A_SHOT).ceil().long() == 0
        self.shots_alone = Support(frames[kept], reach[kept], shot[kept], frames[:0])

    def with_negatives(self, blocks: Iterable[Frames], total: int) -> Support:
        settings, positives = self.settings, self.shots_alone.positives
        if total <= settings.hard_negatives + settings.plain_negatives:
            return replace(self.shots_alone, negatives=Frames.join([positives[:0], *blocks]))
        stride, seen = total // settings.plain_negatives, 0
        plain, hard = [], positives[:0]
        for frames in blocks:
            # Indexing copies, where a slice would keep the whole block in memory.
            plain.append(frames[torch.arange(len(frames))[-seen % stride :: stride]])
            seen += len(frames)
            hard = Frames.join([hard, frames])
            nearness = (hard.embeddings @ positives.embeddings.T).amax(1)
            hard = hard[nearness.topk(min(len(hard), settings.hard_negatives)).indices]
        return replace(self.shots_alone, negatives=Frames.join([hard, *plain]))


def fit_to_gaps(network: AdaptiveNetwork, builder: SupportBuilder, shots: Shots) -> Fit:
    """Where the marking is complete, all that is unmarked before the last shot is negative."""
    levels = builder.levels
    gaps = np.round(shots.gaps / levels.frame_seconds).astype(int).clip(0, levels.frames)
    blocks = (
        builder.listener.encode(levels, first, min(first + GAP_BLOCK_FRAMES, end))
        for start, end in gaps.tolist()
        for first in range(start, end, GAP_BLOCK_FRAMES)
    )
    support = builder.with_negatives(blocks, int(np.diff(gaps).sum()))
    return Fit([network.fit(support)], float(lengths(shots.marks).sum() / shots.end))
