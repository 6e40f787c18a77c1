"""Gathers the adaptive detector's positive and negative frames, however long the recording."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import torch
from pydantic import Field, PositiveInt
from torch import Tensor

from fiveshot.arrays import Floats, Integers
from fiveshot.corpus.events import lengths, overlaps, union
from fiveshot.corpus.shots import Shots
from fiveshot.detection.listener import Listener
from fiveshot.detection.proposals import propose, survivors
from fiveshot.features.levels import Levels
from fiveshot.models.adaptive import (
    FLANK_FRAMES,
    AdaptiveNetwork,
    Frames,
    Head,
    Support,
    event_frames,
    flanks,
)
from fiveshot.settings import Settings

GAP_BLOCK_FRAMES = 4096
# The marking counts as complete if it leaves out no more than this many calls for each shot.
MOST_OVERLOOKED = 0.2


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

    def fit(self) -> Fit:
        if not self._shots.complete:
            return self._reselected()
        density = float(lengths(self._shots.marks).sum() / self._shots.end)
        return Fit([self._network.fit(self._from_gaps())], density)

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

    def _reselected(self) -> Fit:
        """Fit against all that surrounds the shots, then again without the likely targets."""
        reach = self._settings.surrounding_frames // (2 * len(self._spans))
        stretches = union(self._spans + [-reach, reach]).astype(int).clip(0, self._levels.frames)
        frames = Frames.join([self._listener.encode(self._levels, *s) for s in stretches.tolist()])
        numbers = np.concatenate([np.arange(*stretch) for stretch in stretches])
        is_shot = self._inside(numbers, self._spans)
        is_free = ~is_shot & ~self._inside(numbers, self._levels.spans(self._shots.unknown))
        is_flank = flanks(is_shot) & is_free
        unlabelled = frames[self._telling(stretches, is_free)]
        support = replace(self._shots_alone, negatives=frames[is_flank], unlabelled=unlabelled)
        first = self._network.fit(support)

        _, events, ranks = propose(*self._network.locate([first], frames))
        events = events[survivors(events, ranks)]
        suspects = events[events[:, 2] > self._settings.suspicion, :2] + [
            -FLANK_FRAMES,
            FLANK_FRAMES,
        ]
        is_cleared = is_flank | (is_free & ~self._inside(np.arange(len(frames)), suspects))
        likely, marked_until = events[events[:, 2] > 0.5, :2], int(is_shot.nonzero().max())
        density = max(float(lengths(likely).sum()), float(is_shot.sum())) / len(frames)
        middles = likely.mean(axis=1).astype(int).clip(0, len(frames) - 1)
        unmarked = int(is_free[middles[middles < marked_until]].sum())
        # Where the shots are in effect the first calls, later ones may have strayed far from them,
        # and must not be taken for negatives.
        is_complete = unmarked <= MOST_OVERLOOKED * len(self._spans)
        if is_complete:
            is_cleared[marked_until + 1 + FLANK_FRAMES :] = False
        second = self._network.fit(
            self._with_negatives([frames[is_cleared]], int(is_cleared.sum()))
        )
        # The first forgives a call that the second has taken for a negative, so both are heard.
        return Fit([second] if is_complete else [first, second], density)

    def _telling(self, stretches: Integers, is_free: Tensor) -> Tensor:
        """Frames to fit against. An even sample of a sparse file would miss its other sounds."""
        count, free = self._settings.unlabelled_frames, np.flatnonzero(is_free.cpu())
        parts = [self._listener.loudness(self._levels, *stretch) for stretch in stretches.tolist()]
        loudest = free[np.argsort(-np.concatenate(parts)[free], kind="stable")[:count]]
        return torch.from_numpy(np.union1d(loudest, free[:: max(1, len(free) // count)]))

    def _inside(self, numbers: Integers, spans: Floats | Integers) -> Tensor:
        is_inside = overlaps(numbers[:, None] + [0.5, 0.5], np.asarray(spans, dtype=float))
        return torch.from_numpy(is_inside).to(self._listener.device)
