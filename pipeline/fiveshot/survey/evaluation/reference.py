"""The person's own marks, sorted under the labels that were searched for."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from fiveshot.core.errors import InputError
from fiveshot.survey.evaluation.library import as_frame
from fiveshot.survey.evaluation.options import EvaluationOptions
from fiveshot.survey.gathering.omissions import Omissions
from fiveshot.tables.labels import LABELS_SHOWN, sort_by_label, with_spoken_verdicts
from fiveshot.tables.layout import NO_COLUMN, Role
from fiveshot.tables.mark import Mark
from fiveshot.tables.names import key
from fiveshot.tables.verdicts import Verdict


def sort_reference(
    rows: list[tuple[Path, Mark]],
    searched: list[str],
    origin: str,
    options: EvaluationOptions,
    omissions: Omissions,
) -> tuple[pd.DataFrame, dict[str, str]]:
    """The calls and unsure stretches, and the label that each searched one is scored under."""
    rows = list(_usable(rows, omissions))
    marks = [mark for _, mark in rows]
    marks = with_spoken_verdicts(marks, [*filter(None, [options.label, *searched])])
    ignores_labels = key(options.heading(Role.LABEL) or "") == NO_COLUMN
    if ignores_labels:
        marks = [replace(mark, label="") for mark in marks]
    marked = {key(m.label): m.label for m in marks if m.label and m.verdict is Verdict.YES}
    if ignores_labels and options.label is None:
        scored = dict.fromkeys(searched or [""], "")
    else:
        scored = _scored_labels(searched or [""], [*marked.values()], origin, options.label)
    wanted = options.label if key(options.label or "") in marked else None
    groups = sort_by_label(marks, origin, wanted, known=scored.values())
    omissions.notices += groups.notices
    kept, others = [], [*groups.left_out["with another label"]]
    for label, positions in groups.groups.items():
        if label in scored.values():
            kept += [(rows[at][0], replace(marks[at], label=label)) for at in positions]
        else:
            others += positions
    for position in others:
        if marks[position].verdict is Verdict.YES:
            omissions.add("of labels that are not scored")
    for position in groups.left_out["without a label"]:
        omissions.add("without a label", f"{marks[position].place}: has no label")
    kept = [(path, mark) for path, mark in kept if mark.verdict is not Verdict.NO]
    is_unsure = pd.Series([mark.verdict is Verdict.UNSURE for _, mark in kept], dtype=bool)
    return as_frame(kept).assign(IsUnsure=is_unsure), scored


def _usable(rows: list[tuple[Path, Mark]], omissions: Omissions) -> Iterator[tuple[Path, Mark]]:
    for path, mark in rows:
        if mark.start == mark.end:
            omissions.add("without length", f"{mark.place}: marks a point, which nothing can match")
        elif mark.has_times:
            # A row that awaits its verdict may be a call, or may not.
            yield path, replace(mark, verdict=mark.verdict or Verdict.UNSURE)


def _scored_labels(
    searched: list[str], marked: list[str], origin: str, wanted: str | None
) -> dict[str, str]:
    if wanted is not None:
        if own := [label for label in searched if key(label) == key(wanted)]:
            return {own[0]: own[0]}
        if len(searched) == 1 and key(wanted) in map(key, marked):
            return {searched[0]: wanted}
    elif searched == [""] and len(marked) == 1:
        return {"": marked[0]}
    elif (not marked and len(searched) == 1) or {*map(key, searched)} & {*map(key, marked)}:
        return {label: label for label in searched}
    theirs, ours = (
        ", ".join(map(repr, filter(None, labels[:LABELS_SHOWN]))) or "no labels"
        for labels in (marked, searched)
    )
    raise InputError(
        f"{origin}: has {theirs}, and the result has {ours}; choose one of these with --label NAME,"
        f" or give --label-column {NO_COLUMN} to ignore labels"
    )
