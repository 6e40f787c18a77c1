"""Writes a search's outputs: its tables, clips, plots and summary. People's own files are safe."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from fiveshot.core.errors import InputError
from fiveshot.core.outputs import check_folder_writable
from fiveshot.core.ownership import OwnFiles
from fiveshot.survey import plots
from fiveshot.survey.clips import clip_paths, write_clips
from fiveshot.survey.destination import Destination
from fiveshot.survey.options import Outputs
from fiveshot.survey.results import as_written, standing_events
from fiveshot.survey.search import Search
from fiveshot.survey.store import Store
from fiveshot.survey.summary.inputs import Precision


@dataclass(frozen=True)
class Reviewed:
    """What a person's verdicts add to a summary."""

    verdicts: int = 0
    checked: dict[str, Precision] = field(default_factory=dict)
    """By label, where a random sample of its events was judged."""


def check_outputs(
    outputs: Outputs, is_folder: bool, names: list[str], inputs: Iterable[Path], force: bool
) -> None:
    """Before the search, so that hours of it never end in an output that cannot be written."""
    if outputs.clip_sample and not outputs.clips:
        raise InputError("--clip-sample chooses among the clips, so it needs --clips")
    store, tables = Store(outputs.output), Destination.of(outputs, is_folder).files(names)
    pictures = plots.plot_paths(outputs.plot, is_folder, names)
    files = [*dict.fromkeys(tables.values()), *pictures.values()]
    OwnFiles(store.result, force=force).check(files + _summary_paths(outputs), inputs)
    if outputs.plot and not is_folder and outputs.plot.suffix.lower() not in plots.SUFFIXES:
        raise InputError(f"{outputs.plot}: name the picture {', '.join(plots.SUFFIXES)}")
    for folder in filter(None, [store.folder, outputs.clips]):
        check_folder_writable(folder)


def publish(
    search: Search,
    candidates: pd.DataFrame,
    threshold: float,
    *,
    reviewed: Reviewed | None = None,
    force: bool = False,
    jobs: int | None = None,
) -> tuple[pd.DataFrame, list[str]]:
    """The result's table, and warnings. Clips and plots that are up to date are not made again."""
    outputs, events = search.outputs, standing_events(search, candidates, threshold)
    table = as_written(search, events)
    if not outputs:
        return table, []
    result = Store(outputs.output).result
    files, clips = OwnFiles(result, force=force), pd.Series()
    if outputs.clips:
        clips = clip_paths(search, events, outputs.clips.resolve(), outputs.clip_sample)
        names = clips.map(lambda path: Path(os.path.relpath(path, result.parent)).as_posix())
        table["Clip"] = names.reindex(events.index, fill_value="").to_numpy()

    destination, written = Destination.of(outputs, search.is_folder), []
    for path, content in destination.tables(search, table):
        files.write(path, content)
        written.append(path)
    if destination.is_folder:
        files.remove_stale(destination.path, f".fiveshot{destination.kind.suffix}", written)
    if outputs.summary:
        from fiveshot.survey.summarising import summary_files

        reviewed = reviewed or Reviewed()
        summary = summary_files(search, events, threshold, reviewed.verdicts, reviewed.checked)
        for name, content in summary.items():
            files.write(outputs.summary / name, content)

    warnings = []
    if outputs.clips:
        warnings += write_clips(search, events.loc[clips.index].assign(Clip=clips), files, jobs)
        files.remove_stale(outputs.clips, ".wav", clips)
    if outputs.plot:
        warnings += plots.write_plots(search, candidates, events, threshold, outputs.plot, files)
    return table, warnings


def _summary_paths(outputs: Outputs) -> list[Path]:
    if not outputs.summary:
        return []
    from fiveshot.survey.summary.files import FILE_NAMES

    return [outputs.summary / name for name in FILE_NAMES]
