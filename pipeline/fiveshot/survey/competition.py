"""One sound, one label: of events that claim the same time and frequencies, the surest stays."""

import numpy as np
import pandas as pd

from fiveshot.core.arrays import Flags, Integers, Intervals
from fiveshot.core.intervals import lengths

# Two events claim one sound if they share more than this much of the shorter one's time,
SHARED_TIME = 0.5
# and their labels more than this much of the narrower band.
SHARED_BAND = 0.25


def share_frequencies(first: tuple[float, float], second: tuple[float, float]) -> bool:
    shared = min(first[1], second[1]) - max(first[0], second[0])
    return shared > SHARED_BAND * min(first[1] - first[0], second[1] - second[0])


def winners(
    events: pd.DataFrame, shots: pd.DataFrame, bands_hz: dict[str, tuple[float, float]]
) -> Flags:
    """Which events no shot and no surer event of another label takes the sound from."""
    columns = ["Audiofilename", "Channel", "Starttime", "Endtime", "Label", "Confidence"]
    claims = pd.concat([events[columns], shots.assign(Confidence=np.inf)[columns]])
    labels = claims["Label"].map({label: i for i, label in enumerate(bands_hz)}).to_numpy(int)
    bands = bands_hz.values()
    are_rivals = np.array([[share_frequencies(a, b) for a in bands] for b in bands])
    np.fill_diagonal(are_rivals, False)
    times, channels = claims[["Starttime", "Endtime"]].to_numpy(), claims["Channel"].to_numpy()
    confidence, kept = claims["Confidence"].to_numpy(), np.ones(len(claims), bool)
    for indices in claims.groupby("Audiofilename").indices.values():
        first, second = (np.asarray(indices)[side] for side in _meeting_pairs(times[indices]))
        # Channel 0 is the mix, which holds every channel's sounds.
        is_heard = (channels[first] == channels[second]) | (channels[first] * channels[second] == 0)
        pairs = np.c_[first, second][is_heard & are_rivals[labels[first], labels[second]]]
        is_reversed = confidence[pairs[:, 1:]] > confidence[pairs[:, :1]]
        ranked = np.where(is_reversed, pairs[:, ::-1], pairs)
        for surer, other in ranked[np.argsort(-confidence[ranked[:, 0]], kind="stable")].tolist():
            # Neither a shot nor a person's yes ever gives way.
            if kept[surer] and confidence[other] < 1:
                kept[other] = False
    return kept[: len(events)]


def _meeting_pairs(times: Intervals) -> tuple[Integers, Integers]:
    order = np.argsort(times[:, 0], kind="stable")
    after = np.arange(1, len(order) + 1)
    counts = (np.searchsorted(times[order, 0], times[order, 1]) - after).clip(min=0)
    earlier = np.repeat(np.arange(len(order)), counts)
    later = np.arange(len(earlier)) + (after - counts.cumsum() + counts)[earlier]
    first, second = order[earlier], order[later]
    shared = np.minimum(times[first, 1], times[second, 1]) - times[second, 0]
    is_same = shared > SHARED_TIME * np.minimum(lengths(times[first]), lengths(times[second]))
    return first[is_same], second[is_same]
