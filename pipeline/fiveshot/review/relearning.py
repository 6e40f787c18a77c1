"""Fits a target again with the teaching verdicts as examples, to find calls that it missed."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from fiveshot.audio.source import OnDisk
from fiveshot.core.errors import InputError
from fiveshot.core.intervals import as_intervals, overlaps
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
MOST_OF_A_KIND = 100
"""Of a label's yeses, and of its noes, so that the fit takes seconds however many there are."""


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


def _examples(review: Review) -> dict[str, Examples]:
    """`review` is in real time. Recordings that are gone are left out."""
    table = review.candidates()
    is_sure = table["Verdict"].isin([Verdict.YES, Verdict.NO])
    table = table[is_sure & (table["Purpose"] == Purpose.TEACHING)].astype({"Audiofilename": "str"})
    is_there = [review.source(name).path.is_file() for name in table["Audiofilename"]]
    examples = {}
    for label, own in table[np.array(is_there, bool)].groupby("Label"):
        own = pd.concat(_thinned(rows) for _, rows in own.groupby("Verdict"))
        recordings = [
            _marked(review.source(str(name), int(str(channel))), rows)
            for (name, channel), rows in own.groupby(["Audiofilename", "Channel"])
        ]
        band_hz = review.search.target.targets[str(label)].band_hz
        examples[str(label)] = Examples(tuple(recordings), band_hz)
    return examples


def relearnt(method: Method, target: TargetFile, review: Review) -> TargetFile:
    """The verdicts do not become shots, so the calls that they confirm stay in the result."""
    if not (examples := _examples(review)):
        raise InputError(f"{review.verdicts_path}: {NOTHING_TO_LEARN}")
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


def _thinned(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.iloc[even_steps(len(rows), MOST_OF_A_KIND)]


def _marked(source: OnDisk, rows: pd.DataFrame) -> Marked:
    is_call = rows["Verdict"] == Verdict.YES
    calls, others = (as_intervals(rows.loc[kind, TIMES]) for kind in (is_call, ~is_call))
    # A no that lies on a call was about the box, not the sound.
    return Marked(source, calls, others[~overlaps(others, calls)])
