"""The frames that a head is fitted to. Lengths are in frames."""

from dataclasses import dataclass

import torch
from torch import Tensor

from fiveshot.methods.adaptive.network.frame_encoder import Frames

# Where the marking is incomplete, only this many frames beside each shot are trusted negatives.
FLANK_FRAMES = 3


@dataclass(frozen=True)
class Support:
    positives: Frames
    extents: Tensor
    """(positives, 2): how far each positive frame is from its shot's onset and offset."""
    shot: Tensor
    """(positives,): the number of the shot that each is from."""
    negatives: Frames
    unlabelled: Frames
    """Frames near the shots, which may hold the target."""
    is_complete: bool
    """Whether the negatives are all that lay between the shots, and so show its rivals."""

    @property
    def shares(self) -> Tensor:
        """(positives,), summing to 1. Every shot has the same weight, however long it is."""
        frames_in_shot = self.shot.bincount()
        return 1 / (frames_in_shot[self.shot] * frames_in_shot.count_nonzero())

    @property
    def phases(self) -> Tensor:
        """(positives,): from -1 at a shot's onset to 1 at its offset."""
        return (self.extents[:, 0] - self.extents[:, 1]) / self.extents.sum(1)


def event_frames(events: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """For events as (first, last) frames: each frame inside one, its extents, and its event."""
    first, counts = events[:, 0], events[:, 1] - events[:, 0]
    event = torch.repeat_interleave(counts)
    offset = torch.arange(len(event), device=events.device) - (counts.cumsum(0) - counts)[event]
    extents = torch.stack([offset + 0.5, counts[event] - offset - 0.5], dim=1)
    return first[event] + offset, extents, event
