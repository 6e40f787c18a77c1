"""What an incomplete marking says of the sounds that the person passed over.

They may have marked the first few calls, and then all between those is negative. Or they marked
some here and there, and then the calls between are about as like the shots as the shots are like
each other.
"""

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat
from scipy.spatial.distance import cdist

from fiveshot.core.arrays import Flags, Floats
from fiveshot.core.settings import Settings
from fiveshot.methods.adaptive.detection.features import nearest_distances
from fiveshot.methods.adaptive.detection.proposals import Proposals
from fiveshot.methods.adaptive.detection.surroundings import Surroundings, is_inside
from fiveshot.methods.adaptive.network.support import FLANK_FRAMES

# Scores of the first look.
LIKELY, CLEAR, SURE = 0.5, 0.8, 0.85
FEWEST_SHOTS_TO_COMPARE = 3


class MarkingSettings(Settings):
    overlooked_calls: NonNegativeFloat = 0.2
    """The marking counts as complete if it passes over at most this many calls for each shot,"""
    rare_share: NonNegativeFloat = 0.08
    """or if calls fill less than this share of what it passes over."""
    suspect: float = Field(default=0.6, gt=0, lt=1)
    """Even then, no event above this score becomes a negative, unless it is a stranger."""
    stranger: PositiveFloat = 1.8
    """A stranger is this many times further from the shots than they are from each other."""


def read_marking(
    around: Surroundings, events: Proposals, shot_features: Floats, settings: MarkingSettings
) -> tuple[Flags, bool]:
    """Which frames to take as negatives, and whether the marking is as good as complete."""
    frames, is_passed_over = np.arange(len(around.stretch)), around.is_passed_over
    strangeness = _strangeness(around.stretch.describe(events.spans), shot_features)
    is_stranger = (strangeness > settings.stranger) & (events.scores < SURE)
    likely = events[(events.scores > LIKELY) & ~is_stranger]
    overlooked = is_passed_over[likely.frames].sum()
    filled = (is_inside(frames, likely.spans) & is_passed_over).sum()
    is_complete = bool(
        overlooked <= settings.overlooked_calls * len(shot_features)
        or filled < settings.rare_share * is_passed_over.sum()
    )
    if is_complete:
        # If the clear calls come only after the last shot, the doubtful ones before it are none.
        clear = events.frames[events.scores > CLEAR]
        before, after = is_passed_over[clear].sum(), (around.is_free & ~is_passed_over)[clear].sum()
        is_opening = before <= settings.overlooked_calls * len(shot_features) and before < after
        is_suspect = events.scores > (CLEAR if is_opening else settings.suspect)
        suspects = events.spans[is_suspect & ~is_stranger]
        is_negative = ~is_inside(frames, suspects + [-FLANK_FRAMES, FLANK_FRAMES])
    else:
        is_negative = is_inside(frames, events.spans[is_stranger])
    return is_negative & is_passed_over & around.stretch.is_encoded, is_complete


def _strangeness(features: Floats, shot_features: Floats) -> Floats:
    """Each distance to the nearest shot, over the shots' own mean distance to their nearest."""
    if len(shot_features) < FEWEST_SHOTS_TO_COMPARE:
        return np.zeros(len(features))
    usual = np.sort(cdist(shot_features, shot_features))[:, 1].mean()
    return nearest_distances(features, shot_features) / max(usual, 1e-3)
