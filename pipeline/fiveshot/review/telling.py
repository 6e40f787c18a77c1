"""From what a person says, in a frame or in a table of their own, to rows of the verdict table."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from fiveshot.core.errors import InputError
from fiveshot.core.intervals import iou
from fiveshot.review.placing import SAME_BOX, Placer, found_boxes
from fiveshot.review.sameness import NOWHERE, shots_ids, sounds_meant
from fiveshot.review.verdict_table import (
    BAND,
    COLUMN_TYPES,
    FOUND,
    NEEDED,
    TIMES,
    Purpose,
    as_verdicts,
    from_marks,
)
from fiveshot.survey.gathering.sources import tables_below
from fiveshot.survey.search import Search
from fiveshot.tables.layout import Layout
from fiveshot.tables.mark import Mark
from fiveshot.tables.marks import read_marks
from fiveshot.tables.sheets import NotATable
from fiveshot.tables.verdicts import Verdict, answered, said_by


def from_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """Rows whose verdict is missing are left out, since only an empty text withdraws one."""
    if missing := [name for name in NEEDED if name not in frame]:
        raise InputError(f"the verdicts need the column {missing[0]}")
    places = [f"the verdicts, row {number + 1}" for number in range(len(frame))]
    try:
        rows = as_verdicts(frame.reset_index(drop=True).assign(Place=places, ShotsId=""))
    except (TypeError, ValueError):
        raise InputError("the verdicts' times, frequencies and channels must be numbers") from None
    words = rows["Verdict"].map(str).str.strip()
    for place, word in zip(places, words, strict=True):
        if word and not answered(word):
            raise InputError(f"{place}: {word!r} is not yes, no or unsure")
    rows = rows.assign(Verdict=[str(answered(word) or "") for word in words])
    return as_verdicts(rows[frame["Verdict"].notna().to_numpy()])


def from_tables(path: Path, layout: Layout | None = None) -> dict[Path, pd.DataFrame]:
    """The verdicts in a result that was edited elsewhere: one table, or a folder of them."""
    tables = {}
    if path.is_dir():
        for table in tables_below(path):
            with suppress(NotATable):
                tables[table] = _judged_marks(table, layout)
    else:
        tables[path] = _judged_marks(path, layout)
    if not any(tables.values()):
        raise InputError(f"{path}: has no verdicts; add a column Verdict with yes, no or unsure")
    return {table: from_marks(marks) for table, marks in tables.items() if marks}


def _judged_marks(path: Path, layout: Layout | None) -> list[Mark]:
    marks, read = [], read_marks(path, layout).marks
    has_confidences = not np.isnan([mark.confidence for mark in read]).all()
    for mark in read:
        if not mark.is_judged and (verdict := said_by(mark.label)):
            mark = replace(mark, label="", verdict=verdict, is_judged=True)
        # Among a detector's rows, one without a confidence was drawn by a person.
        if has_confidences and np.isnan(mark.confidence) and not mark.is_judged:
            mark = replace(mark, verdict=Verdict.YES, is_judged=True)
        if mark.has_times and mark.is_judged:
            marks.append(mark)
    return marks


def checked(
    search: Search,
    placer: Placer,
    told: pd.DataFrame,
    table: Path | None = None,
    is_real: bool = False,
) -> pd.DataFrame:
    """Under the search's own names and labels. One row that fits nothing refuses them all."""

    def refuse(is_bad: object, cause: str) -> None:
        for row in told[np.asarray(is_bad)].head(1).to_dict("records"):
            raise InputError(f"{row['Place']}: {cause.format_map(row)}")

    is_named = told["Audiofilename"] != ""
    recording = placer.recordings(told, table) if is_named.any() else placer.namesake(table)
    recording = np.broadcast_to(recording, len(told))
    refuse((recording == NOWHERE) & ~is_named, "names no recording")
    refuse(recording == NOWHERE, "{Audiofilename} is not among the searched recordings")
    recordings = search.recordings.iloc[recording]
    refuse(recordings["Problem"] != "", "{Audiofilename} was not searched")
    if is_real:
        told = placer.rescaled(told, placer.expansions[recording])
    starts, ends = told[TIMES].to_numpy().T
    refuse(~((starts >= 0) & (starts < ends) & np.isfinite(ends)), "the start must precede the end")
    seconds = (recordings["Seconds"] * recordings["Expansion"]).to_numpy()
    refuse(starts >= seconds, "{Starttime:g} s is after the end of the recording")

    told = told.assign(Channel=told["Channel"] * search.options.each_channel)
    sound = sounds_meant(told, search.target)
    known = ", ".join(map(repr, search.labels)).replace("{", "{{").replace("}", "}}")
    refuse((sound == NOWHERE) & (told["Label"] != ""), f"the label {{Label!r}} is not {known}")
    if (sound == NOWHERE).any():
        real = placer.rescaled(told, 1 / placer.expansions[recording])
        candidate, _ = placer.nearest(real.assign(Recording=recording, Sound=sound))
        refuse((sound == NOWHERE) & (candidate == NOWHERE), f"needs one of the labels {known}")
        sound[sound == NOWHERE] = placer.label[candidate[sound == NOWHERE]]
    ids = shots_ids(search.target)
    named = told.assign(
        Audiofilename=recordings.index.to_numpy(),
        Label=[search.labels[number] for number in sound],
        Purpose=np.where(told["Purpose"] == Purpose.SAMPLE, Purpose.SAMPLE, Purpose.TEACHING),
        AudioId=placer.audio_ids[recording],
        ShotsId=[ids[search.labels[number]] for number in sound],
    )
    return as_verdicts(named).assign(Recording=recording, Sound=sound)


def merged(rows: pd.DataFrame, placed: pd.DataFrame, told: pd.DataFrame) -> pd.DataFrame:
    """The table with what was told. A row that is told again keeps its purpose and its notes."""
    keys = ["Recording", "Sound", "Channel"]
    earlier = defaultdict(list, placed.groupby(keys).indices)
    boxes, found = rows[TIMES].to_numpy(), found_boxes(rows)
    table, added = rows.to_dict("records"), {}
    for row, box in zip(told.to_dict("records"), found_boxes(told), strict=True):
        own = np.asarray(earlier[where := tuple(row[name] for name in keys)], int)
        is_shown, is_found = iou(boxes[own], box) > SAME_BOX, iou(found[own], box) > SAME_BOX
        for number in (again := own[is_shown | is_found]):
            is_current = number in own[is_shown]
            table[number] = _retold(table[number], row, found[number].tolist(), is_current)
        if not len(again):
            added[where, *box] = {name: row[name] for name in COLUMN_TYPES}
    kept = [row for row in table if row] + [row for row in added.values() if row["Verdict"]]
    return pd.DataFrame(kept, columns=rows.columns)


def _retold(
    old: dict[object, object], new: dict[object, object], found: list[float], is_current: bool
) -> dict[object, object]:
    """Nothing, if the verdict is withdrawn."""
    if not new["Verdict"]:
        return {}
    is_correction = pd.notna(new[FOUND[0]])
    # A page that has not heard of a correction still names the detector's box.
    box = TIMES + BAND * bool(pd.notna(new[BAND[0]])) if is_correction or is_current else []
    changes = {name: new[name] for name in ["Audiofilename", "Label", "Verdict", *box]}
    return old | changes | (dict(zip(FOUND, found, strict=True)) if is_correction else {})
