"""From an event's mean presence to the confidence that users see. Weights are in log-odds."""

import numpy as np
from pydantic import Field, NonNegativeFloat
from scipy.special import expit, logit

from fiveshot.core.arrays import Floats
from fiveshot.core.settings import Settings
from fiveshot.detection.events import Events
from fiveshot.methods.adaptive.detection.features import nearest_distances
from fiveshot.methods.adaptive.detection.target import Learnt

# Shares of time that a target fills: in a sparse training scene, and the least that counts.
TRAINING_DENSITY, RAREST_DENSITY = 0.1, 0.005
# Two takes of the very same sound lie about this far apart.
LEAST_DISTANCE = 0.05


class ConfidenceSettings(Settings):
    offset: float = 0.3
    """Added to every event, since its blurred edges lower its mean presence."""
    rarity_weight: NonNegativeFloat = 0.4
    """How far a target that is rarer than in training lowers every score."""
    rival_weight: NonNegativeFloat = 4
    """How far lying nearer to a marked negative than to any shot lowers an event's."""
    consensus_weight: float = Field(default=0.6, ge=0, le=1)
    """How far an event's odds move towards those of the like events around it."""
    rejection_weight: float = Field(default=0.7, gt=0, le=1)
    """Odds against an event count this much, since real calls stray further than simulated ones."""


def log_odds(
    events: Events, learnt: Learnt, shot_features: Floats, settings: ConfidenceSettings
) -> Floats:
    # The allowance for rarity is partial, since where the target is rare, so is all else.
    rarity = np.clip(learnt.density, RAREST_DENSITY, TRAINING_DENSITY) / TRAINING_DENSITY
    odds: Floats = (
        logit(events.scores.clip(0, 1 - 1e-6))
        + settings.offset
        + settings.rarity_weight * np.log(rarity)
    )
    if len(learnt.rival_features):
        to_shots, to_rivals = (
            nearest_distances(events.features, others).clip(min=LEAST_DISTANCE)
            for others in (shot_features, learnt.rival_features.cpu().numpy())
        )
        odds -= settings.rival_weight * np.log(to_shots / to_rivals).clip(min=0)
    return odds


def confidence(odds: Floats, settings: ConfidenceSettings) -> Floats:
    return expit(np.maximum(odds, settings.rejection_weight * odds))
