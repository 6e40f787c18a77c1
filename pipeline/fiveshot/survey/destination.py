"""Where a search's tables go: one for all recordings, or a folder with one for each."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import pandas as pd

from fiveshot.core.errors import InputError
from fiveshot.survey.options import Outputs
from fiveshot.survey.search import Search
from fiveshot.tables.exports import render_events
from fiveshot.tables.formats import Format


def distinct_stems(names: Iterable[str]) -> dict[str, str]:
    """Each recording's path without its extension, unless another one then shares it."""
    stems = {name: str(PurePosixPath(name).with_suffix("")) for name in names}
    uses = Counter(stem.casefold() for stem in stems.values())
    return {name: stem if uses[stem.casefold()] == 1 else name for name, stem in stems.items()}


@dataclass(frozen=True)
class Destination:
    path: Path
    kind: Format
    is_folder: bool

    @classmethod
    def of(cls, outputs: Outputs, searches_folder: bool) -> "Destination":
        path, kind = outputs.output, outputs.format
        if searches_folder and (path.is_dir() or not path.suffix):
            return cls(path, kind or Format.CSV, is_folder=True)
        if searches_folder and kind is Format.AUDACITY:
            raise InputError(
                f"{path}: Audacity labels cannot cover several recordings; name a folder"
            )
        return cls(path, kind or Format.of(path), is_folder=False)

    def files(self, names: Iterable[str]) -> dict[str, Path]:
        """The table that each recording's events are written to."""
        # Never the bare stem: beside the audio, that is the name of people's own tables.
        return {
            name: self.path / f"{stem}.fiveshot{self.kind.suffix}" if self.is_folder else self.path
            for name, stem in distinct_stems(names).items()
        }

    def tables(self, search: Search, events: pd.DataFrame) -> Iterator[tuple[Path, bytes]]:
        """`events` are as `results.as_written` gives them."""
        recordings, names = search.recordings, events["Audiofilename"]
        if self.kind is Format.RAVEN:
            events = events.assign(Path=names.map(recordings["Path"]))
        if self.is_folder:
            rows, files = events.groupby("Audiofilename").indices, self.files(recordings.index)
            for name in recordings.index[recordings["Problem"] == ""]:
                yield files[name], render_events(events.iloc[rows.get(name, [])], self.kind)
            return
        if self.kind is Format.RAVEN:
            # Raven lays the files that a table names end to end, and counts time across them.
            seconds = (recordings["Seconds"] * recordings["Expansion"])[names.unique()]
            events = events.assign(FileStart=names.map(seconds.cumsum() - seconds))
        yield self.path, render_events(events, self.kind)
