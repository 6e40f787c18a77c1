"""Gathers the adaptive detector's positive and negative frames, however long the recording."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import torch
from pydantic import Field, PositiveInt

from fiveshot.core.arrays import Integers
from fiveshot.core.intervals import lengths
from fiveshot.core.settings import Settings
from fiveshot.detection.examples import Marked
from fiveshot.methods.adaptive.detection.encoding import ShotEncoder
from fiveshot.methods.adaptive.front_end.levels import Levels
from fiveshot.methods.adaptive.network.frame_encoder import Frames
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
    support: Support
    """Of the last head, for later examples to add to."""
    density: float
    """The share of time that the target seems to fill."""


@dataclass(frozen=True)
class Heard:
    """One recording's marks, with its levels."""

    marked: Marked
    levels: Levels

    @property
    def shots(self) -> Integers:
        return self.levels.spans(self.marked.positives)


class SupportBuilder:
    """Holds the marked frames, and pairs them with a bounded choice of other negatives."""

    def __init__(
        self,
        encoder: ShotEncoder,
        recordings: list[Heard],
        earlier: Support | None,
        settings: SupportSettings,
    ) -> None:
        self.encoder, self.recordings, self.settings = encoder, recordings, settings
        positives, reaches, shots = [], [], []
        rejected = [earlier.negatives] if earlier else []
        if earlier:
            positives, reaches, shots = [earlier.positives], [earlier.reach], [earlier.shot]
        for heard in recordings:
            for span in heard.shots.tolist():
                _, reach, shot = event_frames(torch.tensor([span], device=encoder.device))
                # A shot far longer than the others is thinned.
                step = math.ceil(len(reach) / MOST_FRAMES_A_SHOT)
                positives.append(encoder.encode(heard.levels, *span)[::step])
                reaches.append(reach[::step])
                shots.append(shot[::step] + (shots[-1][-1] + 1 if shots else 0))
            for span in heard.levels.spans(heard.marked.negatives).tolist():
                rejected.append(encoder.encode(heard.levels, *span))
        frames = Frames.join(positives)
        self.marked_alone = Support(
            frames, torch.cat(reaches), torch.cat(shots), Frames.join([frames[:0], *rejected])
        )

    def with_negatives(self, blocks: Iterable[Frames], total: int) -> Support:
        settings, positives = self.settings, self.marked_alone.positives
        rejected = self.marked_alone.negatives
        if total <= settings.hard_negatives + settings.plain_negatives:
            return replace(self.marked_alone, negatives=Frames.join([rejected, *blocks]))
        stride, seen = total // settings.plain_negatives, 0
        plain, hard = [], positives[:0]
        for frames in blocks:
            # Indexing copies, where a slice would keep the whole block in memory.
            plain.append(frames[torch.arange(len(frames))[-seen % stride :: stride]])
            seen += len(frames)
            hard = Frames.join([hard, frames])
            nearness = (hard.embeddings @ positives.embeddings.T).amax(1)
            hard = hard[nearness.topk(min(len(hard), settings.hard_negatives)).indices]
        return replace(self.marked_alone, negatives=Frames.join([rejected, hard, *plain]))


def fit_to_gaps(network: AdaptiveNetwork, builder: SupportBuilder) -> Fit:
    """Where the marking is complete, all that is unmarked before the last shot is negative."""
    gaps = [
        (heard.levels, span)
        for heard in builder.recordings
        for span in np.round(heard.marked.gaps / heard.levels.frame_seconds)
        .astype(int)
        .clip(0, heard.levels.frames)
        .tolist()
    ]
    blocks = (
        builder.encoder.encode(levels, first, min(first + GAP_BLOCK_FRAMES, end))
        for levels, (start, end) in gaps
        for first in range(start, end, GAP_BLOCK_FRAMES)
    )
    support = builder.with_negatives(blocks, sum(end - start for _, (start, end) in gaps))
    filled = sum(lengths(heard.marked.positives).sum() for heard in builder.recordings)
    density = filled / sum(heard.marked.end for heard in builder.recordings)
    return Fit([network.fit(support)], support, float(density))
