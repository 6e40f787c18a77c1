"""All that `--summary` writes, as bytes. The same input gives the same bytes."""

from collections.abc import Sequence
from datetime import tzinfo

import pandas as pd

from fiveshot.survey.summary.effort import count_pieces, totals
from fiveshot.survey.summary.inputs import Recording, Search
from fiveshot.survey.summary.methods_text import methods_paragraph
from fiveshot.survey.summary.tables import as_csv, recordings_table, visits

GROUPINGS = {
    "by_site.csv": ["Site", "Label"],
    "by_night.csv": ["Site", "Label", "Night"],
    "by_hour.csv": ["Site", "Label", "Hour"],
    "by_night_and_hour.csv": ["Site", "Label", "Night", "Hour"],
}
FILE_NAMES = (
    "recordings.csv",
    *GROUPINGS,
    "detection_history.csv",
    "detection_effort.csv",
    "activity.png",
    "activity.pdf",
    "methods.txt",
)


def render_summary(
    recordings: Sequence[Recording],
    events: pd.DataFrame,
    shots: pd.DataFrame,
    search: Search,
    zone: tzinfo | None = None,
) -> dict[str, bytes]:
    """Each of `FILE_NAMES`, for every recording, whether it was searched or not.

    The events that stand, and the positive shots, have Audiofilename, Starttime and Endtime in real
    seconds, and may have Label and Channel. With `zone`, every time is given in it.
    """
    # Loading matplotlib takes longer than searching a short recording.
    from fiveshot.survey.summary.activity import activity_pictures

    pieces = count_pieces(recordings, events, shots, search, zone)
    history, effort = visits(pieces)
    tables = {
        "recordings.csv": recordings_table(recordings, pieces, search, zone),
        **{name: totals(pieces, by) for name, by in GROUPINGS.items()},
        "detection_history.csv": history,
        "detection_effort.csv": effort,
    }
    pictures = activity_pictures(pieces, list(search.examples), _clock_name(recordings, zone))
    return {
        **{name: as_csv(table) for name, table in tables.items()},
        **{f"activity.{suffix}": picture for suffix, picture in pictures.items()},
        "methods.txt": methods_paragraph(recordings, search, zone).encode(),
    }


def _clock_name(recordings: Sequence[Recording], zone: tzinfo | None) -> str:
    names = {each.start.tzname() for each in recordings if each.start and each.is_searched}
    return str(zone or (len(names) == 1 and names.pop()) or "recorder's clock")
