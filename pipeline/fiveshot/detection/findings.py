"""What a search of one recording found, and the table that users get."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from fiveshot.core.arrays import Intervals, ScoredIntervals

PUBLIC_COLUMNS = ["Audiofilename", "Starttime", "Endtime", "Confidence", "Label"]


@dataclass(frozen=True)
class Finding:
    label: str
    shots: Intervals
    """Empty in any recording but the shots' own."""
    scores: ScoredIntervals
    events: ScoredIntervals
    band_hz: tuple[float, float]


def as_table(findings: Sequence[Finding], name: str, channel: int | None) -> pd.DataFrame:
    """Every label's events in onset order. There is a Label column if any shot had a label."""
    counts = [len(finding.events) for finding in findings]
    events = np.concatenate([finding.events for finding in findings])
    bands = np.repeat([finding.band_hz for finding in findings], counts, axis=0)
    table = pd.DataFrame(events, columns=["Starttime", "Endtime", "Confidence"])
    table.insert(0, "Audiofilename", name)
    if any(finding.label for finding in findings):
        table["Label"] = np.repeat([finding.label for finding in findings], counts)
    table = table.assign(LowFreq=bands[:, 0], HighFreq=bands[:, 1], Channel=channel or 1)
    return table.sort_values("Starttime", kind="stable", ignore_index=True)


def cut_off_notice(path: Path, seconds: float) -> str:
    return f"{path}: the file is cut off; its {seconds:.1f} s of audio were searched"
