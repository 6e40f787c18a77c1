"""Cuts recordings at the clock's hours, and counts each piece's effort and calls."""

from collections.abc import Iterator, Sequence
from datetime import timedelta, tzinfo
from typing import Any

import numpy as np
import pandas as pd

from fiveshot.audio.clock import moment
from fiveshot.core.arrays import Floats
from fiveshot.core.intervals import as_intervals, overlaps
from fiveshot.survey.summary.inputs import Recording, Search

HOUR_SECONDS = 3600
# A night runs from noon to noon, and has the date on which it begins.
NOON = timedelta(hours=12)
# Encoders and recorders overrun by less than this, which must not count as a visit.
SHORTEST_LAST_PIECE_SECONDS = 1
PIECE_COLUMNS = ["Audiofilename", "Site", "Label", "Night", "Hour", "Hours", "Calls"]

_Key = tuple[str, str]


def site_of(recording: Recording, search: Search) -> str:
    return recording.name.rpartition("/")[0] or search.folder_name or "."


def count_pieces(
    recordings: Sequence[Recording],
    events: pd.DataFrame,
    shots: pd.DataFrame,
    search: Search,
    zone: tzinfo | None = None,
) -> pd.DataFrame:
    """A row for each label in each clock hour of each recording. A call counts where it starts.

    A recording with no date is one piece, with no Night or Hour. What was not searched has 0 Hours.
    """
    starts = _call_starts(events, shots)
    rows = []
    for recording in recordings:
        edges, nights, hours = zip(*_pieces(recording, zone), strict=True)
        spans = np.diff([*edges, recording.seconds or 0]) * recording.sound_share / HOUR_SECONDS
        for label in search.examples:
            # Rounded as the events' clock times are, so that both agree on the hour.
            times = starts.get((recording.name, label), np.empty(0)).round(3)
            calls = np.bincount(np.searchsorted(edges[1:], times, "right"), minlength=len(edges))
            weight = int(recording.is_searched_for(label))
            names = (recording.name, site_of(recording, search), label)
            pieces = zip(nights, hours, weight * spans, weight * calls, strict=True)
            rows += [(*names, *piece) for piece in pieces]
    table = pd.DataFrame(rows, columns=PIECE_COLUMNS, dtype=object)
    return table.astype({"Hour": "Int64", "Hours": "float64", "Calls": "int64"})


def totals(pieces: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Hours, Calls and CallsPerHour. Where nothing was searched, the last two are missing."""
    table = pieces.groupby(by, dropna=False)[["Hours", "Calls"]].sum().reset_index()
    calls = table["Calls"].where(table["Hours"] > 0)
    return table.assign(Calls=calls.astype("Int64"), CallsPerHour=calls / table["Hours"])


def _pieces(
    recording: Recording, zone: tzinfo | None
) -> Iterator[tuple[float, str | None, int | None]]:
    """Each piece's first second, night and hour of the day."""
    if recording.start is None:
        yield 0, None, None
        return
    second = 0.0
    while not second or second < (recording.seconds or 0) - SHORTEST_LAST_PIECE_SECONDS:
        clock = moment(recording.start, second, zone).replace(tzinfo=None)
        yield second, (clock - NOON).date().isoformat(), clock.hour
        past = clock - clock.replace(minute=0, second=0, microsecond=0)
        second = round(second + HOUR_SECONDS - past.total_seconds(), 6)


def _call_starts(events: pd.DataFrame, shots: pd.DataFrame) -> dict[_Key, Floats]:
    """By recording and label. A call that is also a shot, or on two channels, counts once."""
    calls: dict[_Key, Floats] = {}
    for table in (shots, events):
        if table.empty:
            continue
        keys = table.reindex(columns=["Audiofilename", "Label", "Channel"]).astype(object)
        keys = keys.where(keys.notna(), "").map(str)
        times = table[["Starttime", "Endtime"]].to_numpy(float)
        groups: dict[Any, Any] = keys.groupby(list(keys.columns)).indices
        for (name, label, _), rows in groups.items():
            known, new = calls.get((name, label)), np.unique(times[rows], axis=0)
            if known is not None:
                new = as_intervals(np.r_[known, new[~overlaps(new, known)]])
            calls[name, label] = new
    return {key: times[:, 0] for key, times in calls.items()}
