"""Reads each thing that was given: a table, a folder of tables, a DataFrame, or pairs of times."""

import os
from collections.abc import Collection, Container, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fiveshot.core.errors import InputError
from fiveshot.core.wording import counted
from fiveshot.survey.gathering.omissions import Omissions
from fiveshot.tables.labels import plain_labels
from fiveshot.tables.layout import Layout
from fiveshot.tables.mark import Mark
from fiveshot.tables.marks import Marks, read_marks
from fiveshot.tables.sheets import TABLE_SUFFIXES, NotATable

OneSource: TypeAlias = str | PathLike[str] | pd.DataFrame | ArrayLike
ShotSources: TypeAlias = OneSource | Sequence[OneSource]


def each_source(shots: ShotSources) -> Iterator[Path | pd.DataFrame | Marks]:
    if isinstance(shots, str | PathLike):
        yield Path(shots)
    elif isinstance(shots, pd.DataFrame):
        yield shots
    elif isinstance(shots, list | tuple) and any(map(_is_source, shots)):
        for part in shots:
            yield from each_source(part)
    else:
        yield _pairs(shots)


def _is_source(part: object) -> bool:
    """Whether this item of a list is a source of its own, and not one pair or one time."""
    if isinstance(part, list | tuple):
        return any(isinstance(item, list | tuple | np.ndarray) for item in part)
    return isinstance(part, str | PathLike) or getattr(part, "ndim", 0) > 1


def _pairs(shots: object) -> Marks:
    try:
        pairs = np.asarray(shots, dtype=float)
        marks = [
            Mark(start, end, place=f"shots, pair {number}")
            for number, (start, end) in enumerate(np.atleast_2d(pairs).tolist()[: pairs.size], 1)
        ]
    except (TypeError, ValueError):
        raise InputError("shots: expected (start, end) pairs in seconds") from None
    for mark in marks:
        if not 0 <= mark.start <= mark.end < np.inf:
            raise InputError(
                f"{mark.place}: the shot from {mark.start:g} to {mark.end:g} s must start at 0 or"
                " later, and end after that"
            )
    return Marks("shots", None, marks, [])


def read_table(
    source: Path | pd.DataFrame, layout: Layout, stems: Container[str], name: str = ""
) -> Marks:
    table = read_marks(source, layout, name, stems)
    return replace(table, marks=plain_labels(table.marks))


def read_folder(
    folder: Path,
    layout: Layout,
    omissions: Omissions,
    stems: Container[str],
    apart_from: Collection[Path] = (),
) -> list[Marks]:
    """The tables below a folder, which may also hold notes, logs and the results of searches."""
    tables, passed_over = [], []
    excluded = {path.resolve() for path in apart_from}
    paths = [path for path in tables_below(folder) if path.resolve() not in excluded]
    # A result may lie among its recordings, and must not change its own shots on the next run.
    verdicts = [path for path in paths if path.name.endswith(".verdicts.csv")]
    _note(omissions, verdicts, "holds a review's verdicts; name the file itself to use it")
    for path in sorted(set(paths) - set(verdicts)):
        try:
            tables.append(read_table(path, layout, stems))
        except NotATable:
            passed_over.append(path)
    _note(omissions, passed_over, "has no start and end times")
    if not any(table.marks and not table.is_unchecked_output for table in tables):
        return tables
    _note(
        omissions,
        [table.path for table in tables if table.is_unchecked_output and table.path],
        "holds a detector's results without verdicts; name the file itself to use it",
    )
    return [table for table in tables if not table.is_unchecked_output]


def _note(omissions: Omissions, paths: list[Path], cause: str) -> None:
    if paths:
        more = f", like {counted(len(paths) - 1, 'other file')}" if paths[1:] else ""
        omissions.notices.append(f"{paths[0]}: not used{more}: it {cause}")


def tables_below(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: cannot be listed: {error.strerror}")

    visited = {*folder.resolve().parents}
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        is_new = Path(parent).resolve() not in visited
        visited.add(Path(parent).resolve())
        folders[:] = sorted(filter(_is_visible, folders)) if is_new else []
        for name in sorted(filter(_is_visible, files)) if is_new else []:
            if name.lower().endswith(TABLE_SUFFIXES):
                yield Path(parent, name)


def _is_visible(name: str) -> bool:
    """Office keeps a file that starts with ~$ beside each open one."""
    return not name.startswith((".", "~$", "__MACOSX"))
