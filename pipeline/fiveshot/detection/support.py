"""Gathers the adaptive detector's positive and negative frames, however long the recording."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import torch
from pydantic import Field, NonNegativeInt, PositiveInt
from torch import Tensor

from fiveshot.arrays import Floats, Integers
from fiveshot.corpus.events import overlaps, union
from fiveshot.corpus.shots import Shots
from fiveshot.detection.listener import Listener
from fiveshot.detection.proposals import propose, survivors
from fiveshot.features.levels import Levels
from fiveshot.models.adaptive import (
    FLANK_FRAMES,
    AdaptiveNetwork,
    Frames,
    Support,
    event_frames,
    flanks,
)
from fiveshot.settings import Settings

GAP_BLOCK_FRAMES = 4096


class SupportSettings(Settings):
    hard_negatives: PositiveInt = 256
    """Of many negative frames, this many that are most like the shots are kept,"""
    plain_negatives: PositiveInt = 128
    """and this many that are spread evenly."""
    surrounding_frames: PositiveInt = 12_000
    """Where the marking is incomplete, negatives come from this many frames around the shots."""
    reselections: NonNegativeInt = 2
    suspicion: float = Field(default=0.3, gt=0, lt=1)
    """Reselection removes every event above this score from the negatives."""


class SupportBuilder:
    def __init__(
        self,
        network: AdaptiveNetwork,
        listener: Listener,
        levels: Levels,
        shots: Shots,
        settings: SupportSettings,
    ) -> None:
        self._network, self._listener, self._levels = network, listener, levels
        self._shots, self._spans, self._settings = shots, levels.spans(shots.marks), settings
        positives = Frames.join([listener.encode(levels, *span) for span in self._spans.tolist()])
        _, reach, shot = event_frames(torch.from_numpy(self._spans).to(listener.device))
        self._shots_alone = Support(positives, reach, shot, positives[:0])

    def build(self) -> Support:
        return self._from_gaps() if self._shots.complete else self._reselected()

    def _from_gaps(self) -> Support:
        levels = self._levels
        gaps = np.round(self._shots.gaps / levels.frame_seconds).astype(int).clip(0, levels.frames)
        blocks = (
            self._listener.encode(levels, first, min(first + GAP_BLOCK_FRAMES, end))
            for start, end in gaps.tolist()
            for first in range(start, end, GAP_BLOCK_FRAMES)
        )
        return self._with_negatives(blocks, int(np.diff(gaps).sum()))

    def _with_negatives(self, blocks: Iterable[Frames], total: int) -> Support:
        settings, positives = self._settings, self._shots_alone.positives
        if total <= settings.hard_negatives + settings.plain_negatives:
            return replace(self._shots_alone, negatives=Frames.join([positives[:0], *blocks]))
        stride, seen = total // settings.plain_negatives, 0
        plain, hard = [], positives[:0]
        for frames in blocks:
            # Indexing copies, where a slice would keep the whole block in memory.
            plain.append(frames[torch.arange(len(frames))[-seen % stride :: stride]])
            seen += len(frames)
            hard = Frames.join([hard, frames])
            nearness = (hard.embeddings @ positives.embeddings.T).amax(1)
            hard = hard[nearness.topk(min(len(hard), settings.hard_negatives)).indices]
        return replace(self._shots_alone, negatives=Frames.join([hard, *plain]))

    def _reselected(self) -> Support:
        """Fit against all that surrounds the shots, then again without the likely targets."""
        reach = self._settings.surrounding_frames // (2 * len(self._spans))
        stretches = union(self._spans + [-reach, reach]).astype(int).clip(0, self._levels.frames)
        frames = Frames.join([self._listener.encode(self._levels, *s) for s in stretches.tolist()])
        numbers = np.concatenate([np.arange(*stretch) for stretch in stretches])
        is_shot = self._inside(numbers, self._spans)
        is_free = ~is_shot & ~self._inside(numbers, self._levels.spans(self._shots.unknown))
        is_flank = flanks(is_shot) & is_free
        support = replace(self._shots_alone, negatives=frames[is_flank], unlabelled=frames[is_free])
        for _ in range(self._settings.reselections):
            suspects = self._suspects(support, frames) + [-FLANK_FRAMES, FLANK_FRAMES]
            is_cleared = is_free & ~self._inside(np.arange(len(frames)), suspects)
            negatives = frames[is_cleared | is_flank]
            support = self._with_negatives([negatives], len(negatives))
        return support

    def _suspects(self, support: Support, frames: Frames) -> Floats:
        _, events, ranks = propose(*self._network.locate(self._network.fit(support), frames))
        return events[survivors(events, ranks) & (events[:, 2] > self._settings.suspicion), :2]

    def _inside(self, numbers: Integers, spans: Floats | Integers) -> Tensor:
        is_inside = overlaps(numbers[:, None] + [0.5, 0.5], np.asarray(spans, dtype=float))
        return torch.from_numpy(is_inside).to(self._listener.device)
