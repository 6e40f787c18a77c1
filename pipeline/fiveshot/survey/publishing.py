"""Writes a search's outputs: its tables, clips, plots and summary. People's own files are safe."""

import io
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pandas as pd

from fiveshot.audio.clips import clip_bytes
from fiveshot.audio.source import OnDisk, opened
from fiveshot.core.errors import InputError
from fiveshot.core.outputs import check_folder_writable
from fiveshot.core.ownership import OwnFiles
from fiveshot.core.parallel import map_files
from fiveshot.survey.clips import clip_paths, with_margins
from fiveshot.survey.destination import Destination
from fiveshot.survey.options import Outputs
from fiveshot.survey.results import as_written, standing_events
from fiveshot.survey.search import Entry, Search
from fiveshot.survey.store import Store
from fiveshot.survey.summary.inputs import Precision

PICTURE_SUFFIXES = (".png", ".pdf", ".svg", ".jpg")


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
    files = [*dict.fromkeys(tables.values()), *_plot_paths(outputs, is_folder, names).values()]
    OwnFiles(store.result, force=force).check(files + _summary_paths(outputs), inputs)
    if outputs.plot and not is_folder and outputs.plot.suffix.lower() not in PICTURE_SUFFIXES:
        raise InputError(f"{outputs.plot}: name the picture {', '.join(PICTURE_SUFFIXES)}")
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

    searched, warnings = [entry for entry in search.entries if entry.findings], []
    if outputs.clips:
        clipped = dict(iter(events.loc[clips.index].assign(Clip=clips).groupby("Audiofilename")))
        work = partial(_write_clips, search, files, clipped)
        problems = map_files(work, [e for e in searched if e.name in clipped], "Clipping", jobs)
        warnings += [problem for own in problems for problem in own]
        files.remove_stale(outputs.clips, ".wav", clips)
    if outputs.plot:
        paths = _plot_paths(outputs, search.is_folder, [entry.name for entry in searched])
        plotter = _Plotter(search, candidates, events, threshold, files)
        # matplotlib is not safe in threads.
        problems = map_files(lambda e: plotter.write(e, paths[e.name]), searched, "Drawing", 1)
        warnings += [problem for own in problems for problem in own]
        if search.is_folder:
            files.remove_stale(outputs.plot, ".png", paths.values())
    return table, warnings


def _plot_paths(outputs: Outputs, is_folder: bool, names: list[str]) -> dict[str, Path]:
    if not (plot := outputs.plot):
        return {}
    return {name: plot / f"{name}.png" if is_folder else plot for name in names}


def _summary_paths(outputs: Outputs) -> list[Path]:
    if not outputs.summary:
        return []
    from fiveshot.survey.summary.files import FILE_NAMES

    return [outputs.summary / name for name in FILE_NAMES]


def _write_clips(
    search: Search, files: OwnFiles, clipped: dict[object, pd.DataFrame], entry: Entry
) -> list[str]:
    warnings = []
    for channel, events in clipped[entry.name].groupby("Channel"):
        wanted = []
        for path, start, end in events[["Clip", "Starttime", "Endtime"]].itertuples(index=False):
            if files.is_current(path, recipe := f"{entry.key} {start} {end}"):
                continue
            if files.may_replace(path):
                wanted.append((path, start, end, recipe))
            else:
                warnings.append(f"{path}: is not as fiveshot wrote it, so it is left alone")
        if not wanted:
            continue
        try:
            with opened(OnDisk(search.root / entry.name, int(str(channel)) or None)) as audio:
                for path, start, end, recipe in wanted:
                    content = clip_bytes(with_margins(audio, start, end), audio.rate)
                    files.write(path, content, recipe)
        except InputError as error:
            warnings.append(f"{error}; its clips are not written")
    return warnings


class _Plotter:
    def __init__(
        self,
        search: Search,
        candidates: pd.DataFrame,
        events: pd.DataFrame,
        threshold: float,
        files: OwnFiles,
    ) -> None:
        self._search, self._threshold, self._files = search, threshold, files
        tables = (search.shots, candidates, events)
        self._tables = [(table, table.groupby("Audiofilename").indices) for table in tables]

    def write(self, entry: Entry, path: Path) -> list[str]:
        shots, candidates, events = (t.iloc[rows.get(entry.name, [])] for t, rows in self._tables)
        shown = pd.util.hash_pandas_object(pd.concat([candidates, events]), index=False).sum()
        if self._files.is_current(path, recipe := f"{entry.key} {self._threshold} {shown}"):
            return []
        # Loading matplotlib takes longer than searching a short recording.
        from fiveshot.survey.overview import draw_overview

        channels = candidates["Channel"].unique().tolist()
        channel = channels[0] or None if len(channels) == 1 else self._search.options.channel
        try:
            with opened(OnDisk(self._search.root / entry.name, channel)) as audio:
                labels = self._search.labels
                figure = draw_overview(audio, shots, candidates, events, labels, self._threshold)
        except InputError as error:
            return [f"{error}; its plot is not drawn"]
        figure.savefig(picture := io.BytesIO(), format=path.suffix[1:].lower())
        self._files.write(path, picture.getvalue(), recipe)
        return []
