"""What each row says of its stretch: a column of verdicts, or the challenge's class columns."""

from collections.abc import Iterator
from dataclasses import replace

from fiveshot.core.errors import InputError
from fiveshot.tables.cells import Row
from fiveshot.tables.column import Column, text
from fiveshot.tables.columns import Columns
from fiveshot.tables.layout import Layout, Role
from fiveshot.tables.mark import Mark
from fiveshot.tables.names import key
from fiveshot.tables.verdicts import CLASS_VERDICTS, Verdict, answered


def with_verdicts(marks: list[Mark], columns: Columns, layout: Layout) -> list[Mark]:
    """`marks` has one for each row."""
    if not (column := columns.verdict):
        return marks
    meant = _meanings(column, is_named=bool(layout.heading(Role.VERDICT)))
    said = {cell: meant[answer] for cell in column.values if (answer := answered(cell))}
    # Where a person only strikes out some of their own marks, the others stand.
    is_struck_out = Verdict.YES not in said.values() and not columns.confidence
    judged = []
    for row, mark in zip(column.rows, marks, strict=True):
        if (cell := row.text(column.position)) in said:
            judged.append(replace(mark, verdict=said[cell], is_judged=True))
        elif cell in column.values:
            raise InputError(row.problem(f"{cell!r} in {column.title} is not yes, no or unsure"))
        else:
            judged.append(mark if is_struck_out else replace(mark, verdict=None))
    return judged


def _meanings(column: Column, is_named: bool) -> dict[Verdict, Verdict]:
    meant = {verdict: verdict for verdict in Verdict}
    if column.heading.has("negation"):
        return meant | {Verdict.YES: Verdict.NO, Verdict.NO: Verdict.YES}
    if column.heading.doubt(Role.VERDICT) is None and not is_named:
        # "Verified: no" may only mean that nobody has looked yet. "Status: rejected" does not.
        is_bare = all(key(cell) in ("no", "n", "false", "0") for cell in _noes(column))
        return meant | {Verdict.NO: Verdict.UNSURE if is_bare else Verdict.NO}
    return meant


def _noes(column: Column) -> list[str]:
    return [cell for cell in column.values if answered(cell) is Verdict.NO]


def for_each_class(row: Row, mark: Mark, classes: list[Column]) -> Iterator[Mark]:
    cells = {column: cell for column in classes if (cell := text(row, column))}
    if not cells:
        yield replace(mark, verdict=None) if classes else mark
    for column, cell in cells.items():
        if (verdict := CLASS_VERDICTS.get(cell.lower())) is None:
            raise InputError(row.problem(f"{cell!r} is not POS, NEG or UNK"))
        is_nameless = key(column.title) == "q" or column.heading.doubt(Role.LABEL) is not None
        label = mark.label if len(classes) == 1 and (mark.label or is_nameless) else column.title
        # A person's verdict on a POS row stands.
        final = mark.verdict if mark.is_judged and verdict is Verdict.YES else verdict
        yield replace(mark, label=label, verdict=final, is_judged=True)
