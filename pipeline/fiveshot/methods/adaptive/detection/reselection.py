"""Fits the adaptive detector where unmarked calls may lie between the shots."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from fiveshot.core.arrays import Floats, Integers
from fiveshot.core.intervals import lengths, overlaps, union
from fiveshot.methods.adaptive.detection.proposals import propose, survivors
from fiveshot.methods.adaptive.detection.support import Fit, SupportBuilder
from fiveshot.methods.adaptive.network.frame_encoder import Frames
from fiveshot.methods.adaptive.network.locator import FLANK_FRAMES, AdaptiveNetwork, flanks

LIKELY = 0.5
# The marking counts as complete if it leaves out no more than this many calls for each shot.
MOST_OVERLOOKED = 0.2


class Surroundings:
    """The stretches around the shots, encoded and joined end to end."""

    def __init__(self, builder: SupportBuilder) -> None:
        encoder, frames, loudness, is_shot, is_marked = builder.encoder, [], [], [], []
        self.shots = sum(len(heard.shots) for heard in builder.recordings)
        reach = builder.settings.surrounding_frames // (2 * self.shots)
        for heard in (heard for heard in builder.recordings if len(heard.shots)):
            levels, unknown = heard.levels, heard.levels.spans(heard.marked.unknown)
            for stretch in union(heard.shots + [-reach, reach]).astype(int).clip(0, levels.frames):
                frames.append(encoder.encode(levels, *stretch.tolist()))
                loudness.append(encoder.loudness(levels, *stretch.tolist()))
                is_shot.append(_inside(np.arange(*stretch), heard.shots))
                is_marked.append(is_shot[-1] | _inside(np.arange(*stretch), unknown))
        self.frames, self._loudness = Frames.join(frames), np.concatenate(loudness)
        self.is_shot, self.is_free = torch.cat(is_shot), ~torch.cat(is_marked)
        self.is_flank = flanks(self.is_shot) & self.is_free

    def sample(self, count: int) -> Frames:
        """The loudest free frames, and an even spread, which alone would miss rare sounds."""
        free = np.flatnonzero(self.is_free)
        loudest = free[np.argsort(-self._loudness[free], kind="stable")[:count]]
        return self.frames[
            torch.from_numpy(np.union1d(loudest, free[:: max(1, len(free) // count)]))
        ]

    def clear_of(self, suspects: Floats) -> Tensor:
        widened = suspects[:, :2] + [-FLANK_FRAMES, FLANK_FRAMES]
        return self.is_flank | (self.is_free & ~_inside(np.arange(len(self.frames)), widened))


def fit_with_reselection(network: AdaptiveNetwork, builder: SupportBuilder) -> Fit:
    """Fit against all that surrounds the shots, then again without the likely targets."""
    around, settings = Surroundings(builder), builder.settings
    frames, unlabelled = around.frames, around.sample(settings.unlabelled_frames)
    beside = Frames.join([builder.marked_alone.negatives, frames[around.is_flank]])
    first = network.fit(replace(builder.marked_alone, negatives=beside, unlabelled=unlabelled))
    _, events, ranks = propose(*network.locate([first], frames))
    events = events[survivors(events, ranks)]
    likely, is_negative = (
        events[events[:, 2] > LIKELY, :2],
        around.clear_of(events[events[:, 2] > settings.suspicion]),
    )

    marked_until = int(around.is_shot.nonzero().max())
    middles = likely.mean(axis=1).astype(int).clip(min=0)
    overlooked = int(around.is_free[middles[middles < marked_until]].sum())
    is_complete = overlooked <= MOST_OVERLOOKED * around.shots and len(builder.recordings) == 1
    if is_complete:
        # These are the first calls. Later ones may stray far from them, and are no negatives.
        is_negative[marked_until + 1 + FLANK_FRAMES :] = False
    support = builder.with_negatives([frames[is_negative]], int(is_negative.sum()))
    second = network.fit(support)
    density = max(float(lengths(likely).sum()), float(around.is_shot.sum())) / len(frames)
    # The first head forgives a call that the second took for a negative, so both are heard.
    return Fit([second] if is_complete else [first, second], support, density)


def _inside(numbers: Integers, spans: Floats | Integers) -> Tensor:
    return torch.from_numpy(overlaps(numbers[:, None] + [0.5, 0.5], np.asarray(spans, dtype=float)))
