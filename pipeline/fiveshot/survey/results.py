"""From a search's candidates to the events that a person is given."""

from datetime import tzinfo

import numpy as np
import pandas as pd

from fiveshot.audio.clock import clock_times, time_zone
from fiveshot.audio.measurements import bouts
from fiveshot.survey.competition import winners
from fiveshot.survey.search import Search

TIMES = ["Starttime", "Endtime"]
FREQUENCIES = ["LowFreq", "HighFreq", "PeakFreq"]


def standing_events(search: Search, candidates: pd.DataFrame, threshold: float) -> pd.DataFrame:
    """The candidates that pass the threshold and the other labels, in the recordings' order.

    They keep their index. Their confidences may be the detector's, or a review's.
    """
    events = candidates[candidates["Confidence"] >= threshold]
    if search.options.compete and len(search.labels) > 1:
        events = events[winners(events, search.shots, search.target.bands_hz)]
    recording = search.recordings.index.get_indexer(pd.Index(events["Audiofilename"]))
    return events.iloc[np.lexsort((events["Starttime"].to_numpy(), recording))]


def as_written(search: Search, events: pd.DataFrame) -> pd.DataFrame:
    """Events with the columns of a result, in a slowed file's own time and frequency."""
    table = events.reset_index(drop=True)
    if search.recordings["Start"].notna().any():
        table["DateTime"] = _clock_times(search, table)
    if search.options.bout_gap is not None:
        table["Bout"] = _bouts(table, search.options.bout_gap)
    expansion = search.recordings["Expansion"].reindex(table["Audiofilename"]).to_numpy(float)
    table[TIMES] = table[TIMES].mul(expansion, axis=0)
    table[FREQUENCIES] = table[FREQUENCIES].div(expansion, axis=0)
    table["Channel"] = table["Channel"].astype("Int64").where(table["Channel"] > 0)
    return table if any(search.labels) else table.drop(columns="Label")


def zone_of(search: Search) -> tzinfo | None:
    return time_zone(search.options.time_zone) if search.options.time_zone else None


def _clock_times(search: Search, events: pd.DataFrame) -> pd.Series:
    times, starts = np.full(len(events), "", object), events["Starttime"].to_numpy()
    began, zone = search.recordings["Start"].to_dict(), zone_of(search)
    for name, rows in events.groupby("Audiofilename").indices.items():
        times[rows] = clock_times(began[name], starts[rows].tolist(), zone)
    return pd.Series(times, dtype="str")


def _bouts(events: pd.DataFrame, gap_seconds: float) -> pd.Series:
    """Numbered through the whole table, so that no two bouts share a number."""
    numbers, times, used = np.zeros(len(events), int), events[TIMES].to_numpy(), 0
    for rows in events.groupby(["Audiofilename", "Label", "Channel"]).indices.values():
        numbers[rows] = used + bouts(times[rows], gap_seconds)
        used = numbers[rows].max()
    return pd.Series(pd.factorize(numbers)[0] + 1)
