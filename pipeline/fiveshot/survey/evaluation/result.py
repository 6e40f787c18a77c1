"""What a detector reported, and what is known of its search. Times are the files' own."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from fiveshot.audio.folders import find_audio
from fiveshot.core.errors import InputError
from fiveshot.survey.evaluation.library import Library, as_frame
from fiveshot.survey.gathering.omissions import Omissions
from fiveshot.survey.gathering.sources import tables_below
from fiveshot.survey.results import as_written, standing_events
from fiveshot.survey.search import Search
from fiveshot.survey.store import Store
from fiveshot.tables.labels import UNLABELLED
from fiveshot.tables.layout import NO_COLUMN, Layout, Role
from fiveshot.tables.marks import Marks, read_marks
from fiveshot.tables.recordings import absolute

# It is the detector that is scored, so a person's verdicts on its rows are not read.
LAYOUT = Layout(columns={Role.VERDICT: NO_COLUMN})
# A table gives a confidence to three places.
ROUNDING = 6e-4


@dataclass(frozen=True)
class Result:
    events: pd.DataFrame
    """Path, Label, Channel, Starttime, Endtime and Confidence, which may be NaN."""
    threshold: float
    """The events below it were candidates, and are not in the table."""
    labels: list[str]
    library: Library
    tables: list[Path]
    shots: pd.DataFrame = field(default_factory=lambda: as_frame([]))
    unheard: set[tuple[Path, str]] = field(default_factory=set)
    """The recordings that are sampled too low for a label."""


def read_result(source: Path | pd.DataFrame, folder: Path | None, omissions: Omissions) -> Result:
    tables = _tables(source)
    paths = [table.path for table in tables if table.path]
    if isinstance(source, Path) and Store(source).has_search:
        if folder:
            omissions.notices.append(f"{folder}: not needed, as the search knows its recordings")
        return _with_search(Search.open(source), tables, paths, omissions)
    if folder:
        known = [absolute(folder / name) for name in find_audio(folder).recordings]
        library = Library(absolute(folder), known)
    else:
        home = source if isinstance(source, Path) else Path("result")
        library = Library(absolute(home if home.is_dir() else home.parent))
    events = _events(tables, library, omissions)
    return Result(events, 0, list(events["Label"].unique()), library, paths)


def _tables(source: Path | pd.DataFrame) -> list[Marks]:
    if isinstance(source, pd.DataFrame) or not source.is_dir():
        return [read_marks(source, LAYOUT, "the result")]
    paths = list(tables_below(source))
    if not (paths := [path for path in paths if ".fiveshot." in path.name] or paths):
        raise InputError(f"{source}: holds no tables")
    return [read_marks(path, LAYOUT) for path in paths]


def _events(tables: list[Marks], library: Library, omissions: Omissions) -> pd.DataFrame:
    rows = library.place(tables, omissions)
    events = as_frame([(path, mark) for path, mark in rows if mark.has_times])
    return events.replace({"Label": {UNLABELLED: ""}})


def _with_search(
    search: Search, tables: list[Marks], paths: list[Path], omissions: Omissions
) -> Result:
    facts = search.recordings
    places = {name: absolute(Path(path)) for name, path in facts["Path"].items()}
    library, unheard = Library(absolute(search.root), []), set()
    for name, own in facts[facts["Problem"] == ""].to_dict("index").items():
        library.paths[path := places[name]] = None
        library.seconds[path] = own["Seconds"] - own["SearchedFrom"]
        library.searched_from[path] = own["SearchedFrom"] * own["Expansion"]
        unheard |= {(path, label) for label in own["Unheard"]}

    def located(table: pd.DataFrame) -> pd.DataFrame:
        labels = table["Label"].to_numpy() if "Label" in table else ""
        channels = table["Channel"].astype(float).replace(0, np.nan).to_numpy()
        table = table.assign(
            Path=table["Audiofilename"].map(places), Label=labels, Channel=channels
        )
        return table.reindex(columns=as_frame([]).columns)

    events, threshold = _events(tables, library, omissions), 0.0
    candidates = located(as_written(search, standing_events(search, search.candidates, 0)))
    if _are_same(events, candidates[candidates["Confidence"] >= search.threshold]):
        events, threshold = candidates, search.threshold
    else:
        omissions.notices.append(
            "the result was edited or reviewed after its search, so only its own rows are scored"
        )
    shots = search.shots.copy()
    expansion = facts["Expansion"].reindex(shots["Audiofilename"]).to_numpy(float)
    shots[["Starttime", "Endtime"]] = shots[["Starttime", "Endtime"]].mul(expansion, axis=0)
    return Result(events, threshold, search.labels, library, paths, located(shots), unheard)


def _are_same(rows: pd.DataFrame, found: pd.DataFrame) -> bool:
    if len(rows) != len(found) or sorted(rows["Label"]) != sorted(found["Label"]):
        return False
    written, kept = (
        np.sort(table[["Starttime", "Endtime", "Confidence"]].to_numpy(float), axis=0)
        for table in (rows, found)
    )
    # Audacity's labels have no confidence.
    return not (np.abs(written - kept) > ROUNDING).any()
