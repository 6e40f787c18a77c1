"""Fits a target again with the teaching yeses as examples, to find calls that it missed.

The noes are left to the review. A detector that has learnt them too seems right on each, so the
review would find nothing to correct in the false alarms that are like them.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from fiveshot.core.errors import InputError
from fiveshot.core.intervals import as_intervals
from fiveshot.core.thinning import even_steps
from fiveshot.detection.examples import Examples, Marked
from fiveshot.detection.method import Method
from fiveshot.review.review import Review
from fiveshot.review.sameness import shots_ids
from fiveshot.review.verdict_table import TIMES, Purpose
from fiveshot.survey.archive import Archive
from fiveshot.survey.search import Search
from fiveshot.survey.target_file import TargetFile
from fiveshot.tables.verdicts import Verdict

NOTHING_TO_LEARN = "--relearn needs teaching verdicts on these recordings; give some in a review"
MOST_YESES = 100
"""Of a label, so that the fit takes seconds however many there are."""


def last_search(result: Path, archive: Archive, target: TargetFile) -> Search | None:
    """The stored one, if verdicts can be placed by it: the same folder, from the same shots."""
    try:
        search = Search.open(result)
    except InputError:
        return None
    is_same = search.labels == list(target.targets) and shots_ids(search.target) == shots_ids(
        target
    )
    return search if is_same and search.root == archive.root else None


def _teaching(review: Review) -> pd.DataFrame:
    """Its yeses and noes, but for those on recordings that are gone."""
    table = review.candidates()
    is_sure = table["Verdict"].isin([Verdict.YES, Verdict.NO])
    table = table[is_sure & (table["Purpose"] == Purpose.TEACHING)].astype({"Audiofilename": "str"})
    is_there = [review.source(name).path.is_file() for name in table["Audiofilename"]]
    return table[np.array(is_there, bool)]


def _examples(review: Review, label: str, yeses: pd.DataFrame) -> Examples:
    yeses = yeses.iloc[even_steps(len(yeses), MOST_YESES)]
    recordings = [
        Marked(review.source(str(name), int(str(channel))), as_intervals(rows[TIMES]))
        for (name, channel), rows in yeses.groupby(["Audiofilename", "Channel"])
    ]
    return Examples(tuple(recordings), review.search.target.targets[label].band_hz)


def relearnt(method: Method, target: TargetFile, review: Review) -> TargetFile:
    """`review` is in real time. The yeses do not become shots, so they stay in the result."""
    if (verdicts := _teaching(review)).empty:
        raise InputError(f"{review.verdicts_path}: {NOTHING_TO_LEARN}")
    yeses = verdicts[verdicts["Verdict"] == Verdict.YES].groupby("Label")
    examples = {str(label): _examples(review, str(label), own) for label, own in yeses}
    with threadpool_limits(1):
        fitted = {
            label: method.learn(own, target.targets[label]) for label, own in examples.items()
        }
    # A review counts each verdict itself, so the shots that it starts from stay as they were.
    targets = {
        label: replace(fitted.get(label, first), shot_features=first.shot_features)
        for label, first in target.targets.items()
    }
    return replace(target, targets=targets)
