"""A short sound file for each event, or for a sample of them, to check them by ear."""

import re
from pathlib import Path

import pandas as pd

from fiveshot.audio.clips import clip_bytes, is_own_clip
from fiveshot.audio.samples import Audio
from fiveshot.audio.source import OnDisk, opened
from fiveshot.core.arrays import Floats
from fiveshot.core.errors import InputError
from fiveshot.core.ownership import OwnFiles
from fiveshot.core.parallel import map_files
from fiveshot.core.thinning import even_steps
from fiveshot.survey.destination import distinct_stems
from fiveshot.survey.search import Search

# A clip has its event's length again on both sides, within these limits.
MARGIN_SECONDS = (0.02, 1.0)
_CLIP_NAME = re.compile(r"_\d{6,}\.\d{4}s(_.*)?\.wav$")


def is_clip(path: Path) -> bool:
    """By its name, which outlasts an edit, or by its tag, which outlasts a new name."""
    try:
        return bool(_CLIP_NAME.search(path.name)) or (path.suffix == ".wav" and is_own_clip(path))
    except OSError:
        return False


def with_margins(audio: Audio, start: float, end: float) -> Floats:
    margin = min(max(end - start, MARGIN_SECONDS[0]), MARGIN_SECONDS[1])
    first = max(0, round((start - margin) * audio.rate))
    return audio.read(first, min(audio.length, round((end + margin) * audio.rate)))


def clip_paths(search: Search, events: pd.DataFrame, folder: Path, sample: int | None) -> pd.Series:
    """By the index of the events that get a clip."""
    if sample:
        events = events.loc[_spread_over_confidence(events, sample)]
    stems, paths, taken = distinct_stems(search.recordings.index), [], set()
    columns = ["Audiofilename", "Starttime", "Label", "Channel"]
    for name, start, label, channel in events[columns].itertuples(index=False):
        parts = [
            stems[name],
            f"{start:011.4f}s",
            re.sub(r"\W+", "-", label)[:40],
            f"ch{channel}" if search.options.each_channel else "",
        ]
        stem = "_".join(filter(None, parts))
        while stem.casefold() in taken:
            stem += "_"
        taken.add(stem.casefold())
        paths.append(folder / f"{stem}.wav")
    return pd.Series(paths, events.index, object)


def write_clips(
    search: Search, events: pd.DataFrame, files: OwnFiles, jobs: int | None
) -> list[str]:
    """Write each event's `Clip` unless it is up to date, and return any warnings."""
    keys = {entry.name: entry.key for entry in search.entries}

    def write(own: pd.DataFrame) -> list[str]:
        name, channel = own["Audiofilename"].iloc[0], int(own["Channel"].iloc[0])
        wanted, warnings = [], []
        for path, start, end in own[["Clip", "Starttime", "Endtime"]].itertuples(index=False):
            if not files.may_replace(path):
                warnings.append(f"{path}: is not as fiveshot wrote it, so it is left alone")
            elif not files.is_current(path, recipe := f"{keys[name]} {start} {end}"):
                wanted.append((path, start, end, recipe))
        if not wanted:
            return warnings
        try:
            with opened(OnDisk(search.root / name, channel or None)) as audio:
                for path, start, end, recipe in wanted:
                    content = clip_bytes(with_margins(audio, start, end), audio.rate)
                    files.write(path, content, recipe)
        except InputError as error:
            warnings.append(f"{error}; its clips are not written")
        return warnings

    groups = [own for _, own in events.groupby(["Audiofilename", "Channel"])]
    return [line for lines in map_files(write, groups, "Clipping", jobs) for line in lines]


def _spread_over_confidence(events: pd.DataFrame, count: int) -> pd.Index:
    """Of each label, `count` at even steps from the least sure to the surest."""
    chosen: list[int] = []
    for _, own in events.sort_values("Confidence", kind="stable").groupby("Label"):
        chosen += own.index[even_steps(len(own), count)].tolist()
    return events.index[events.index.isin(chosen)]
