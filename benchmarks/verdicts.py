"""Measures what verdicts gain, beside checking as many doubtful candidates without learning.

    python benchmarks/verdicts.py SURVEYS [NAME ...] [--relearn]

Each folder in SURVEYS has recordings/, calls.csv (Audiofilename, Starttime, Endtime, Label) and
shots/, with a table for each search. A search covers every recording but the one with its shots.
The true calls stand in for the person, and a span labelled Unknown excuses an event.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from fiveshot import Detector, Review
from fiveshot.core.arrays import Flags, Intervals
from fiveshot.core.intervals import matching_pairs
from fiveshot.core.parallel import map_files
from fiveshot.core.printing import print_table
from fiveshot.detection.matching import MIN_IOU, matched

BATCH, COUNTS = 10, (0, 10, 30, 100)
RELEARNT_AT = (30, 100)


class Truth:
    def __init__(self, calls: pd.DataFrame, label: str, recordings: list[Path]) -> None:
        self._names = pd.Index([path.name for path in recordings])
        calls = calls[calls["Audiofilename"].isin(self._names)]
        self._calls, self._unknown = (
            self._spans(calls[calls["Label"] == kind]) for kind in (label, "Unknown")
        )

    def verdicts(self, rows: pd.DataFrame) -> pd.Series:
        kinds = [self._lie_on(rows, spans) for spans in (self._calls, self._unknown)]
        return pd.Series(np.select(kinds, ["yes", "unsure"], "no"), rows.index)

    def f_measure(self, events: pd.DataFrame) -> float:
        counted = events[self.verdicts(events) != "unsure"]
        hits = matched(self._spans(counted), self._calls)[0].sum()
        return float(200 * hits / (len(counted) + len(self._calls)))

    def _spans(self, rows: pd.DataFrame) -> Intervals:
        """With the recordings laid far apart on one line."""
        offsets = 1e6 * self._names.get_indexer(pd.Index(rows["Audiofilename"]))
        return rows[["Starttime", "Endtime"]].to_numpy(float) + offsets[:, None]

    def _lie_on(self, rows: pd.DataFrame, spans: Intervals) -> Flags:
        return np.isin(np.arange(len(rows)), matching_pairs(self._spans(rows), spans, MIN_IOU)[0])


def checked(candidates: pd.DataFrame, truth: Truth, count: int) -> pd.DataFrame:
    """The events, after the most doubtful candidates are put right."""
    doubtful = candidates.loc[(candidates["Confidence"] - 0.5).abs().nsmallest(count).index]
    is_call = truth.verdicts(doubtful).map({"yes": 1, "no": 0}).reindex(candidates.index)
    return candidates[is_call.fillna(candidates["Confidence"]) >= 0.5]


def relearnt(detect: Callable[..., pd.DataFrame], review: Review, folder: Path) -> pd.DataFrame:
    with TemporaryDirectory(dir=folder) as other:
        Path(other, review.verdicts_path.name).write_bytes(review.verdicts_path.read_bytes())
        return detect(output=Path(other, "found.csv"), relearn=True)


def measure(relearn: bool, shots: Path) -> list[tuple[str, str, int, float]]:
    survey, (source, label) = (
        shots.parents[1],
        pd.read_csv(shots)[["Audiofilename", "Label"]].iloc[0],
    )
    others = [path for path in (survey / "recordings").iterdir() if path.name != source]
    truth, scores = Truth(pd.read_csv(survey / "calls.csv"), label, others), []
    with TemporaryDirectory() as scratch:
        (folder := Path(scratch, "recordings")).mkdir()
        for path in others:
            (folder / path.name).symlink_to(path.resolve())
        audio, result = survey / "recordings" / source, Path(scratch, "found.csv")
        detect = partial(Detector.load().detect, audio, shots, folder=folder, jobs=1)
        detect(output=result)
        review = Review(result)
        for count in range(0, COUNTS[-1] + 1, BATCH):
            if count in COUNTS:
                scores.append(
                    ("Checking alone", count, checked(review.search.candidates, truth, count))
                )
                scores.append(("Learning", count, review.events()))
            if relearn and count in RELEARNT_AT:
                scores.append(
                    ("Learning, then --relearn", count, relearnt(detect, review, Path(scratch)))
                )
            asked = review.ask(BATCH)
            review.tell(asked.assign(Verdict=truth.verdicts(asked)))
    return [(survey.name, way, count, truth.f_measure(events)) for way, count, events in scores]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("surveys", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--relearn", action="store_true")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    tasks = sorted(options.surveys.glob("*/shots/*.csv"))
    tasks = [
        shots for shots in tasks if not options.names or shots.parents[1].name in options.names
    ]
    results = map_files(partial(measure, options.relearn), tasks, "Reviewing", options.jobs)
    scores = pd.DataFrame(
        [row for rows in results for row in rows], columns=["Survey", "Way", "Verdicts", "F"]
    )
    table = scores.pivot_table("F", ["Way", "Verdicts"], "Survey")
    table = table.assign(Mean=table.mean(axis=1)).reset_index()
    print_table(
        "F: means over searches, then surveys", list(table.columns), table.itertuples(index=False)
    )


if __name__ == "__main__":
    main()
