"""Browsing and counting one label's candidates."""

from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from fiveshot.core.arrays import Flags

Kind = Literal["detections", "doubtful", "gained", "dropped", "yes", "no", "unsure"]
Order = Literal["surest", "least_sure", "time"]
VERDICTS = ("yes", "no", "unsure")
HISTOGRAM_BARS = 20


def _are(candidates: pd.DataFrame, kind: Kind) -> Flags:
    if kind in VERDICTS:
        return (candidates["Verdict"] == kind).to_numpy()
    now, first = candidates["IsEvent"].to_numpy(), candidates["WasEvent"].to_numpy()
    kinds = {"detections": now, "doubtful": ~now, "gained": now & ~first, "dropped": first & ~now}
    return kinds[kind]


def listed(
    candidates: pd.DataFrame, kind: Kind, order: Order, confidence: tuple[float, float]
) -> pd.DataFrame:
    """No row is in the same list before and after a verdict, which keeps paging simple."""
    is_listed = _are(candidates, kind) & candidates["Confidence"].between(*confidence)
    rows = candidates[is_listed if kind in VERDICTS else is_listed & (candidates["Verdict"] == "")]
    if order == "time":
        return rows.sort_values(["Audiofilename", "Starttime"])
    return rows.sort_values("Confidence", ascending=order == "least_sure", kind="stable")


def summary(candidates: pd.DataFrame) -> dict[str, Any]:
    def bars(column: str) -> list[int]:
        return np.histogram(candidates[column].dropna(), HISTOGRAM_BARS, (0, 1))[0].tolist()

    return {
        "counts": {kind: int(_are(candidates, kind).sum()) for kind in get_args(Kind)},
        "histogram": {"now": bars("Confidence"), "first": bars("FirstConfidence")},
    }
