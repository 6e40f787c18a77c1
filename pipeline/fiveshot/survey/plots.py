"""A picture of each recording's search."""

import io
from pathlib import Path

import pandas as pd

from fiveshot.audio.source import OnDisk, opened
from fiveshot.core.errors import InputError
from fiveshot.core.ownership import OwnFiles
from fiveshot.core.progress import progress
from fiveshot.survey.search import Search

SUFFIXES = (".png", ".pdf", ".svg", ".jpg")


def plot_paths(plot: Path | None, is_folder: bool, names: list[str]) -> dict[str, Path]:
    return {name: plot / f"{name}.png" if is_folder else plot for name in names} if plot else {}


def write_plots(
    search: Search,
    candidates: pd.DataFrame,
    events: pd.DataFrame,
    threshold: float,
    plot: Path,
    files: OwnFiles,
) -> list[str]:
    """Draw those that are missing or out of date, and return any warnings."""
    # Loading matplotlib takes longer than searching a short recording.
    from fiveshot.survey.overview import draw_overview

    keys = {entry.name: entry.key for entry in search.entries if entry.findings}
    paths, warnings = plot_paths(plot, search.is_folder, list(keys)), []
    tables = [(t, t.groupby("Audiofilename").indices) for t in (search.shots, candidates, events)]
    with progress("Drawing", len(paths)) as advance:
        for name, path in paths.items():
            advance(1)
            shots, scored, found = (table.iloc[rows.get(name, [])] for table, rows in tables)
            shown = pd.util.hash_pandas_object(pd.concat([scored, found]), index=False).sum()
            if files.is_current(path, recipe := f"{keys[name]} {threshold} {shown}"):
                continue
            channels = scored["Channel"].unique().tolist()
            channel = channels[0] or None if len(channels) == 1 else search.options.channel
            try:
                with opened(OnDisk(search.root / name, channel)) as audio:
                    figure = draw_overview(audio, shots, scored, found, search.labels, threshold)
            except InputError as error:
                warnings.append(f"{error}; its plot is not drawn")
                continue
            figure.savefig(picture := io.BytesIO(), format=path.suffix[1:].lower())
            files.write(path, picture.getvalue(), recipe)
    if search.is_folder:
        files.remove_stale(plot, ".png", paths.values())
    return warnings
