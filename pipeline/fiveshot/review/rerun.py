"""What `detect` does about the verdicts that lie beside its output, or came with its target."""

from pathlib import Path

import pandas as pd

from fiveshot.core.errors import InputError
from fiveshot.review.relearning import NOTHING_TO_LEARN
from fiveshot.review.review import Review
from fiveshot.review.sameness import adopt, refuse_other_shots
from fiveshot.review.telling import from_tables
from fiveshot.review.verdict_table import VerdictTable
from fiveshot.survey.publishing import publish
from fiveshot.survey.search import Search
from fiveshot.survey.target_file import TargetFile
from fiveshot.survey.voice import Voice


def to_be_told(result: Path, target: TargetFile, given: Path | None, relearn: bool) -> Path | None:
    """The table that the search is to be told. Whatever can be refused is, before the search."""
    table = VerdictTable(result)
    if given and given.is_file() and table.path.is_file() and given.samefile(table.path):
        adopt(table, target)
        given = None
    refuse_other_shots(table, target)
    if given:
        from_tables(given)
    elif relearn and table.read().empty:
        raise InputError(f"{table.path}: {NOTHING_TO_LEARN}")
    return given


def publish_with_verdicts(
    search: Search, voice: Voice, force: bool, jobs: int | None
) -> tuple[pd.DataFrame, list[str]]:
    """As `publish`, which is all that happens where there are none."""
    has_table = bool(search.outputs and VerdictTable(search.outputs.output).path.exists())
    if not (has_table or search.target.judged):
        return publish(search, search.candidates, search.threshold, force=force, jobs=jobs)
    review = Review(search)
    if count := (review.candidates()["Verdict"] != "").sum():
        voice.say(f"Following {count} verdicts in {review.verdicts_path.name}")
    for label in review.labels:
        if precision := review.precision(label):
            voice.say(f"{label or 'The result'} has {precision}")
    table, warnings = review.save(force=force, jobs=jobs)
    return table, [*review.notices, *warnings]
