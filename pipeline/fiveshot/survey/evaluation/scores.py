"""Precision, recall, F, average precision and false alarms an hour."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

KEYS = ["Label", "Audiofilename"]
STEPS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass(frozen=True)
class Evaluation:
    events: pd.DataFrame
    """Label, Audiofilename, Starttime, Endtime, Confidence and IsHit, but for those excused."""
    searches: pd.DataFrame
    """A row for each Label and Audiofilename, with its Calls and Hours."""
    threshold: float
    summary: str
    notices: list[str]
    inputs: list[Path]

    @property
    def thresholds(self) -> list[float]:
        """Those worth listing: none lies far below the lowest confidence that was kept."""
        lowest = min(self.events["Confidence"].min(), self.threshold or 1)
        floor = max((step for step in STEPS if step <= lowest), default=0)
        steps = [step for step in STEPS if step >= floor] if self._has_confidences else []
        return sorted({*steps, self.threshold})

    @property
    def _has_confidences(self) -> bool:
        return bool(len(self.events) and self.events["Confidence"].notna().all())

    def scores(self, by: Sequence[str] = (), threshold: float | None = None) -> pd.DataFrame:
        """A row for each Label, Audiofilename or both, or one for all. Shares are in percent.

        AP takes all events, whatever the threshold. Over several labels it is their mean.
        """
        threshold = self.threshold if threshold is None else threshold
        keys = ["Threshold", *by]
        kept = self.events[~(self.events["Confidence"] < threshold)].assign(Threshold=threshold)
        searches = self.searches.assign(Threshold=threshold)
        table = searches.groupby(keys)[["Calls"]].sum()
        # A recording's hours count once, however many labels were searched for in it.
        once = searches.drop_duplicates(list({*keys, "Audiofilename"}))
        table.insert(0, "Hours", once.groupby(keys)["Hours"].sum())
        table["Hours"] = table["Hours"].mask(
            once.assign(N=once["Hours"].isna()).groupby(keys)["N"].any()
        )
        counts = kept.groupby(keys)["IsHit"].agg(["sum", "size"]).reindex(table.index, fill_value=0)
        hits, events, calls = counts["sum"].astype(int), counts["size"], table["Calls"]
        precisions = self._average_precisions(by).assign(Threshold=threshold)
        return table.assign(
            Hits=hits,
            FalseAlarms=events - hits,
            Misses=calls - hits,
            Precision=100 * hits / events,
            Recall=100 * hits / calls,
            F=200 * hits / (events + calls),
            AP=100 * precisions.groupby(keys)["AP"].mean(),
            FalsePerHour=(events - hits) / table["Hours"].replace(0, np.nan),
        ).reset_index()

    def table(self) -> pd.DataFrame:
        """Every score at every threshold. A blank Audiofilename or Label stands for all."""
        groups = [[], ["Audiofilename"]]
        if self.searches["Label"].any():
            groups = [[], ["Label"], ["Audiofilename"], KEYS]
        table = pd.concat(self.scores(by, t) for by in groups for t in self.thresholds)
        first = [key for key in KEYS if key in table]
        ordered = table[[*first, *table.columns.drop(first)]]
        return ordered.fillna(dict.fromkeys(first, "")).reset_index(drop=True)

    def _average_precisions(self, by: Sequence[str]) -> pd.DataFrame:
        keys = list({*by, "Label"})
        ranked = self.events.sort_values("Confidence", ascending=False)
        groups = ranked.groupby(keys)
        precision = groups["IsHit"].cumsum() / (groups.cumcount() + 1)
        # No threshold can part events of one confidence, so they share the last one's precision.
        tied = ranked.assign(Precision=precision).groupby([*keys, "Confidence"])["Precision"]
        earned = ranked.assign(Earned=tied.transform("last") * ranked["IsHit"]).groupby(keys)
        calls = self.searches.groupby(keys)["Calls"].sum()
        total = earned["Earned"].sum().reindex(calls.index, fill_value=0).astype(float)
        is_ranked = self._has_confidences or self.events.empty
        return (total / calls * (1 if is_ranked else np.nan)).rename("AP").reset_index()
