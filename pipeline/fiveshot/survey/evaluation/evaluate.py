"""Holds a result against the tables in which a person marked every call."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from fiveshot.core.errors import InputError
from fiveshot.core.wording import counted
from fiveshot.survey.evaluation.comparison import compare
from fiveshot.survey.evaluation.library import as_frame
from fiveshot.survey.evaluation.options import EvaluationOptions
from fiveshot.survey.evaluation.reference import sort_reference
from fiveshot.survey.evaluation.result import Result, read_result
from fiveshot.survey.evaluation.scores import Evaluation
from fiveshot.survey.gathering.omissions import Omissions
from fiveshot.survey.gathering.sources import ShotSources, each_source, read_folder, read_table
from fiveshot.tables.layout import NO_COLUMN, Layout
from fiveshot.tables.marks import Marks
from fiveshot.tables.names import stem_keys
from fiveshot.tables.verdicts import Verdict

# A call that was a shot is excused, whatever it was called there.
SHOTS_LAYOUT = Layout(label_column=NO_COLUMN)


def evaluate(
    result: str | PathLike[str] | pd.DataFrame,
    reference: ShotSources,
    *,
    shots: ShotSources | None = None,
    folder: str | PathLike[str] | None = None,
    **options: Any,
) -> Evaluation:
    """Precision, recall, F, AP and false alarms an hour, by label, recording and threshold.

    Args:
        result: A table or a folder of tables, from `detect` or another detector.
        reference: The true calls: a table, a folder of tables or a DataFrame.
        shots: The examples, which count neither way. A stored search knows its own.
        folder: The recordings that were searched. A stored search knows these too.
        options: The fields of `EvaluationOptions`.
    """
    chosen, omissions = EvaluationOptions(**options), Omissions()
    source = result if isinstance(result, pd.DataFrame) else Path(result)
    found = read_result(source, Path(folder) if folder else None, omissions)
    library, reported = found.library, set(found.library.paths)
    stems = stem_keys(reported)

    shot_files = [s for s in each_source([] if shots is None else shots) if isinstance(s, Path)]
    tables = list(_tables(reference, chosen, omissions, stems, [*found.tables, *shot_files]))
    origin = str(reference) if isinstance(reference, str | PathLike) else "the reference"
    rows, mentioned = library.place(tables, omissions), library.mentioned
    if not mentioned or (reported and not mentioned & reported):
        raise InputError(
            omissions.first_cause or f"{origin}: is about none of the result's recordings"
        )
    recordings = [path for path in library.paths if path in mentioned or not chosen.annotated_only]
    _note_unmentioned(
        found, [path for path in recordings if path not in mentioned], origin, omissions
    )

    marks, scored = sort_reference(rows, found.labels, origin, chosen, omissions)
    shot_tables = (
        [] if shots is None else list(_tables(shots, SHOTS_LAYOUT, omissions, stems, found.tables))
    )
    excused = pd.concat([found.shots, _shots(shot_tables, found)], ignore_index=True)
    if chosen.complete:
        for path, end in zip(excused["Path"], excused["Endtime"], strict=True):
            library.searched_from[path] = max(end, library.searched_from.get(path, 0))
    events, searches = compare(found, marks, excused, recordings, scored, chosen.min_iou)

    if searches["Hours"].isna().any():
        omissions.notices.append("false alarms an hour need the recordings; give --in FOLDER")
    calls, absent = searches["Calls"].sum(), searches.groupby("Audiofilename")["Calls"].sum() == 0
    summary = (
        f"Scoring against {counted(calls, 'call')} in {counted(len(absent), 'recording')}"
        f" ({absent.sum()} without any); excused {counted(searches['Excused'].sum(), 'call')} as"
        f" shots; left out {omissions.summary or 'nothing'}"
    )
    inputs = [*found.tables, *(table.path for table in tables + shot_tables if table.path)]
    threshold = found.threshold if chosen.threshold is None else chosen.threshold
    return Evaluation(events, searches, threshold, summary, omissions.warnings, inputs)


def _tables(
    sources: ShotSources,
    layout: Layout,
    omissions: Omissions,
    stems: set[str],
    apart_from: list[Path],
) -> Iterator[Marks]:
    for number, source in enumerate(each_source(sources), 1):
        if isinstance(source, Marks):
            yield source
        elif isinstance(source, Path) and source.is_dir():
            yield from read_folder(source, layout, omissions, stems, apart_from)
        else:
            yield read_table(source, layout, stems, f"DataFrame {number}")


def _shots(tables: list[Marks], found: Result) -> pd.DataFrame:
    # Shots in recordings that were not searched are usual, and excuse nothing.
    unplaced = Omissions()
    rows = found.library.place(tables, unplaced)
    if "of no known recording" in unplaced.summary:
        raise InputError(unplaced.first_cause)
    shots = [(path, m) for path, m in rows if m.verdict is Verdict.YES and m.has_times]
    return as_frame(shots).assign(Label="")


def _note_unmentioned(
    found: Result, unmentioned: list[Path], origin: str, omissions: Omissions
) -> None:
    if unmentioned:
        omissions.notices.append(
            f"{origin}: does not mention {counted(len(unmentioned), 'recording')}, such as"
            f" {found.library.names()[unmentioned[0]]}, so no calls are expected there; if nobody"
            " listened to them, give --annotated-only"
        )
