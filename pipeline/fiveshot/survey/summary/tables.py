"""The summary's tables. A missing count means "not searched", and 0 means "absent"."""

from collections.abc import Sequence
from datetime import tzinfo

import numpy as np
import pandas as pd

from fiveshot.audio.clock import clock_times
from fiveshot.survey.summary.effort import site_of, totals
from fiveshot.survey.summary.inputs import Recording, Search
from fiveshot.tables.names import as_cell, legible


def recordings_table(
    recordings: Sequence[Recording], pieces: pd.DataFrame, search: Search, zone: tzinfo | None
) -> pd.DataFrame:
    names = [recording.name for recording in recordings]
    table = pd.DataFrame(
        {
            "Audiofilename": pd.Series(names, dtype=object),
            "Site": pd.Series([site_of(each, search) for each in recordings], dtype=object),
            "Start": [clock_times(each.start, [0], zone)[0] or None for each in recordings],
            "Seconds": np.array([each.seconds for each in recordings], float),
            "Searched": ["TRUE" if each.is_searched else "FALSE" for each in recordings],
        }
    )
    counts = totals(pieces, ["Audiofilename", "Label"])
    for label in search.examples:
        calls = counts[counts["Label"] == label].set_index("Audiofilename")["Calls"]
        table[f"Calls_{label}" if label else "Calls"] = calls.reindex(names).array
    return table.assign(Note=pd.Series([each.note for each in recordings], dtype=object))


def visits(pieces: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The detection history and the hours behind it, each with a row for a label at a site.

    A column is a night. If no recording has a date, it is each site's first recording, and so on.
    """
    if pieces["Night"].isna().all():
        numbers = pieces.groupby(["Site", "Label"]).cumcount() + 1
        digits = len(str(numbers.max()))
        pieces = pieces.assign(Night=[f"recording_{number:0{digits}}" for number in numbers])
    nights = totals(pieces, ["Label", "Site", "Night"])
    nights["Seen"] = nights["Calls"].clip(upper=1)

    def spread(values: str) -> pd.DataFrame:
        wide = nights.pivot(index=["Label", "Site"], columns="Night", values=values)
        return wide.loc[:, wide.columns.notna()].swaplevel()

    return spread("Seen").reset_index(), spread("Hours").fillna(0).reset_index()


def as_csv(table: pd.DataFrame) -> bytes:
    """With NA for what is missing, which R and pandas read as such and nobody takes for zero."""
    if "Label" in table and (table["Label"] == "").all():
        table = table.drop(columns="Label")
    texts = table.select_dtypes(exclude="number").columns
    cells = table.assign(**{name: table[name].map(as_cell, na_action="ignore") for name in texts})
    text = cells.to_csv(index=False, na_rep="NA", float_format="%.8g", lineterminator="\n")
    # Without the byte-order mark, Excel takes accents for Windows-1252.
    return legible(text).encode("utf-8" if text.isascii() else "utf-8-sig")
