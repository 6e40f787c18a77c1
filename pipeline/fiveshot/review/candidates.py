"""Every candidate as it stands after the verdicts, with the calls that a person drew."""

from functools import cached_property, lru_cache, partial

import numpy as np
import pandas as pd

from fiveshot.core.arrays import Flags, Floats, Integers
from fiveshot.core.intervals import iou
from fiveshot.review.placing import SAME_SOUND, Placer
from fiveshot.review.precision import turns
from fiveshot.review.sameness import NOWHERE
from fiveshot.review.verdict_table import BAND, TIMES, Purpose
from fiveshot.survey.results import standing_events
from fiveshot.survey.search import Search
from fiveshot.tables.verdicts import Verdict

CERTAIN = {Verdict.YES: 1.0, Verdict.NO: 0.0}
ABOVE_NO = 1e-9
VERDICTS = pd.CategoricalDtype(["", *map(str, Verdict)])
PURPOSES = pd.CategoricalDtype(["", *map(str, Purpose)])
# A table's times have six decimals.
ROUNDING_SECONDS = 1e-6


def in_force(placed: pd.DataFrame) -> pd.DataFrame:
    """The verdicts that fit the search, one for each candidate. Of two on one sound, the later."""
    rows = placed[placed["Recording"] != NOWHERE]
    rows = rows.drop_duplicates(["Recording", "Sound", "Channel", *TIMES], keep="last")
    shared = rows[rows["Candidate"].duplicated(keep=False) & (rows["Candidate"] != NOWHERE)]
    overruled: list[int] = []
    apart: list[int] = []
    for _, rivals in shared.groupby("Candidate"):
        boxes = rivals[TIMES].to_numpy()
        for position, index in enumerate(rivals.index[:-1]):
            is_same = iou(boxes[position + 1 :], boxes[position]).max() > SAME_SOUND
            (overruled if is_same else apart).append(index)
    rows = rows.drop(overruled)
    rows.loc[rows.index.isin(apart), "Candidate"] = NOWHERE
    purposes = np.where(rows["Purpose"] == Purpose.SAMPLE, Purpose.SAMPLE, Purpose.TEACHING)
    return rows.assign(Purpose=purposes)


class Candidates:
    def __init__(self, search: Search, placer: Placer) -> None:
        self._search, blank = search, np.zeros(len(search.candidates), np.int8)
        # Categories make a million rows quick to copy and to compare.
        self.table = search.candidates.assign(
            Audiofilename=pd.Categorical.from_codes(placer.recording, search.recordings.index),
            Label=pd.Categorical.from_codes(placer.label, pd.Index(search.labels)),
            FirstConfidence=search.candidates["Confidence"],
            Verdict=pd.Categorical.from_codes(blank, dtype=VERDICTS),
            Purpose=pd.Categorical.from_codes(blank, dtype=PURPOSES),
        )
        self.first_events = lru_cache(1)(partial(self.are_events, self.table))

    @cached_property
    def turns(self) -> Integers:
        return turns(self.table)

    def judged(self, confidences: Floats, verdicts: pd.DataFrame) -> pd.DataFrame:
        """The candidates in their places, then the verdicts that have none."""
        is_found = verdicts["Candidate"] != NOWHERE
        own, rows = verdicts[is_found], verdicts.loc[is_found, "Candidate"].to_numpy()
        table = self.table.assign(Confidence=confidences)
        found, boxes = table.loc[rows, TIMES].to_numpy(), own[TIMES].to_numpy()
        table.loc[rows, TIMES] = np.where(abs(boxes - found) < ROUNDING_SECONDS, found, boxes)
        has_band = own[BAND[0]].notna().to_numpy()
        table.loc[rows[has_band], BAND] = own[BAND].to_numpy()[has_band]
        for name in ("Verdict", "Purpose"):
            table.loc[rows, name] = own[name].to_numpy()
        certain = own["Verdict"].map(CERTAIN).to_numpy(float)
        table.loc[rows, "Confidence"] = np.where(np.isnan(certain), confidences[rows], certain)
        if is_found.all():
            return table
        return pd.concat([table, self._drawn(verdicts[~is_found])], ignore_index=True)

    def are_events(self, table: pd.DataFrame, threshold: float) -> Flags:
        """Which rows a result at this threshold holds."""
        is_event = np.zeros(len(table), bool)
        is_event[standing_events(self._search, table, max(threshold, ABOVE_NO)).index] = True
        return is_event

    def _drawn(self, verdicts: pd.DataFrame) -> pd.DataFrame:
        search, options = self._search, self._search.options
        usual = np.array([search.target.bands_hz[label] for label in search.labels])
        channel = 1 if options.each_channel else options.channel or search.target.channel or 0
        table = verdicts[[*TIMES, "Verdict", "Purpose"]].assign(
            Audiofilename=search.recordings.index[verdicts["Recording"]].to_numpy(),
            Label=np.array(search.labels, object)[verdicts["Sound"]],
            Confidence=verdicts["Verdict"].map(CERTAIN).fillna(0),
            Channel=verdicts["Channel"].replace(0, channel),
        )
        table[BAND] = np.where(verdicts[BAND].isna(), usual[verdicts["Sound"]], verdicts[BAND])
        return table.reindex(columns=self.table.columns).astype(self.table.dtypes)
