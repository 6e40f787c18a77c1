"""Matches events to calls, in each recording and for each label."""

from pathlib import Path

import numpy as np
import pandas as pd

from fiveshot.core.arrays import Integers, Intervals
from fiveshot.survey.evaluation.outcomes import hits, is_excused, matches_any
from fiveshot.survey.evaluation.result import Result

TIMES = ["Starttime", "Endtime"]


def compare(
    found: Result,
    marks: pd.DataFrame,
    shots: pd.DataFrame,
    recordings: list[Path],
    scored: dict[str, str],
    min_iou: float,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The events with their outcomes, and each label's and recording's calls and hours."""
    library, names = found.library, found.library.names()
    events = found.events.assign(Label=found.events["Label"].map(scored)).dropna(subset="Label")
    shots = shots.assign(Label=shots["Label"].map(lambda label: scored.get(label, label)))
    # Only a search of each channel is held to the channel that a call was marked on.
    is_by_channel = events["Channel"].nunique() > 1 and marks["Channel"].notna().all()
    own_events, own_marks, own_shots = map(_Groups, (events, marks, shots))
    is_hit, is_counted = np.zeros((2, len(events)), bool)
    confidences, is_unsure = events["Confidence"].fillna(1).to_numpy(), marks["IsUnsure"].to_numpy()
    searches = []
    for path in recordings:
        name, hours = names[path], library.searched_seconds(path) / 3600
        start = library.searched_from.get(path, 0)
        for label in {new for old, new in scored.items() if (path, old) not in found.unheard}:
            given = own_shots.times[np.union1d(own_shots.at(path, label), own_shots.at(path, ""))]
            at, marked = own_events.at(path, label), own_marks.at(path, label)
            at = at[~is_excused(own_events.times[at], given, start, min_iou)]
            calls, unsure = marked[~is_unsure[marked]], marked[is_unsure[marked]]
            is_shot = is_excused(own_marks.times[calls], given, start, min_iou)
            calls = calls[~is_shot]
            for channel in set(own_marks.channels[calls]) if is_by_channel else [None]:
                near, wanted = own_events.on(channel, at), own_marks.on(channel, calls)
                is_hit[near] = hits(
                    own_events.times[near], confidences[near], own_marks.times[wanted], min_iou
                )
            is_counted[at] = is_hit[at] | ~matches_any(
                own_events.times[at], own_marks.times[unsure], min_iou
            )
            searches.append((label, name, len(calls), int(is_shot.sum()), hours))
    events = events.assign(Audiofilename=events["Path"].map(names), IsHit=is_hit)[is_counted]
    return (
        events[["Label", "Audiofilename", *TIMES, "Confidence", "IsHit"]].reset_index(drop=True),
        pd.DataFrame(searches, columns=["Label", "Audiofilename", "Calls", "Excused", "Hours"]),
    )


class _Groups:
    """A table's rows, by their positions, for each recording and label."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.times: Intervals = table[TIMES].to_numpy(float)
        self.channels = table["Channel"].to_numpy(float)
        self._rows = table.groupby(["Path", "Label"], sort=False).indices

    def at(self, path: Path, label: str) -> Integers:
        return np.asarray(self._rows.get((path, label), []), int)

    def on(self, channel: float | None, rows: Integers) -> Integers:
        return rows if channel is None else rows[self.channels[rows] == channel]
