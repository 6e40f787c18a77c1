"""A finished search: its recordings, its candidates and what it was asked for."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from fiveshot.audio.measurements import COLUMNS as MEASUREMENTS
from fiveshot.core.arrays import Floats
from fiveshot.detection.decoding import DecodingSettings
from fiveshot.survey.findings import Findings
from fiveshot.survey.options import Outputs, SearchOptions
from fiveshot.survey.store import Store
from fiveshot.survey.target_file import TargetFile

UNSEARCHED = {"Seconds": np.nan, "SearchedFrom": 0.0, "Rate": 0, "Expansion": 1, "Identity": ""}


@dataclass(frozen=True)
class Entry:
    """One file of the archive."""

    name: str
    """Its path from the searched folder."""
    findings: Findings | None = None
    problem: str = ""
    """Why it has no findings."""
    key: str = ""
    """Of its findings in the store."""
    start: datetime | None = None


@dataclass(frozen=True, eq=False)
class Search:
    root: Path
    """The searched folder, or the folder of the one recording."""
    is_folder: bool
    entries: Sequence[Entry]
    target: TargetFile
    options: SearchOptions
    outputs: Outputs | None = None

    @property
    def threshold(self) -> float:
        return DecodingSettings.of(self.target.model, self.options.threshold).threshold

    @property
    def labels(self) -> list[str]:
        return list(self.target.targets)

    @cached_property
    def recordings(self) -> pd.DataFrame:
        """By Audiofilename: Path, Start, Problem (empty if searched), and the findings' facts."""
        unsearched = UNSEARCHED | {"Unheard": self.labels, "Notices": []}
        rows = [
            {"Path": str(self.root / entry.name), "Problem": entry.problem}
            | (entry.findings.facts if entry.findings else unsearched)
            for entry in self.entries
        ]
        table = pd.DataFrame(rows, pd.Index([e.name for e in self.entries], name="Audiofilename"))
        return table.assign(Start=pd.Series([e.start for e in self.entries], table.index, object))

    @cached_property
    def candidates(self) -> pd.DataFrame:
        """All that the detector proposed, at any threshold. Channel 0 is the mix of all."""
        found = {entry.name: entry.findings.candidates for entry in self.entries if entry.findings}

        def joined(column: str, *shape: int) -> Floats:
            return np.concatenate([np.empty((0, *shape)), *(c[column] for c in found.values())])

        counts = [len(candidates["scores"]) for candidates in found.values()]
        columns = {
            "Audiofilename": np.repeat(np.array(list(found), object), counts),
            **dict(zip(("Starttime", "Endtime"), joined("times", 2).T, strict=True)),
            "Confidence": joined("scores"),
            "Label": np.array(self.labels, object)[joined("labels").astype(int)],
            **dict(zip(MEASUREMENTS, joined("measurements", len(MEASUREMENTS)).T, strict=True)),
            "Channel": joined("channels").astype(int),
        }
        return pd.DataFrame(columns).astype({"Audiofilename": "str", "Label": "str"})

    @cached_property
    def shots(self) -> pd.DataFrame:
        """The positive examples that lie in the searched recordings."""
        return self.target.shots.merge(self.recordings["Identity"].reset_index(), on="Identity")

    @property
    def shortfalls(self) -> dict[str, str]:
        """The recordings that were not searched, or not for every label, with the reason."""
        return {
            name: problem or f"sampled too low for {', '.join(unheard)}"
            for name, problem, unheard in self.recordings[["Problem", "Unheard"]].itertuples()
            if unheard
        }

    def features(self) -> Floats:
        """(candidates, size) in float16, read from the store: they are most of a search's size."""
        store = Store(self.outputs.output) if self.outputs else None
        size = self.target.targets[self.labels[0]].shot_features.shape[1]
        features, filled = np.empty((len(self.candidates), size), np.float16), 0
        for entry in self.entries:
            if not (findings := entry.findings):
                continue
            if store and not (findings := store.recall(entry.key)):
                raise store.missing()
            block = findings.candidates["features"]
            features[filled : filled + len(block)] = block
            filled += len(block)
        return features

    def save(self) -> None:
        """Paths are kept from the result, so that it can move together with its recordings."""
        assert self.outputs, "a search is saved beside its result"
        store = Store(self.outputs.output)

        def relative(path: Path) -> Path:
            return Path(os.path.relpath(path.parent.resolve() / path.name, store.result.parent))

        places = {"": self.root, **self.target.paths}
        manifest = {
            "places": {key: [str(relative(path)), str(path)] for key, path in places.items()},
            "is_folder": self.is_folder,
            "options": self.options.model_dump(),
            "outputs": self.outputs.with_paths(relative).model_dump(mode="json"),
            "entries": [
                [entry.name, entry.problem, entry.key, entry.start and entry.start.isoformat()]
                for entry in self.entries
            ],
        }
        store.finish(self.target, manifest, [entry.key for entry in self.entries])

    @classmethod
    def open(cls, result: Path) -> "Search":
        """The search behind a result of `fiveshot detect`. No audio is read."""
        target, manifest = (store := Store(result)).finished()

        def beside(path: Path | str) -> Path:
            return Path(os.path.normpath(store.result.parent / path))

        places = {
            key: beside(relative) if beside(relative).exists() else Path(absolute)
            for key, (relative, absolute) in manifest["places"].items()
        }
        entries = []
        for name, problem, key, start in manifest["entries"]:
            if not (findings := None if problem else store.recall(key)) and not problem:
                raise store.missing()
            light = findings and findings.without_features
            entries.append(
                Entry(name, light, problem, key, start and datetime.fromisoformat(start))
            )
        return cls(
            places.pop(""),
            manifest["is_folder"],
            entries,
            replace(target, paths=places),
            SearchOptions(**manifest["options"]),
            Outputs(**manifest["outputs"]).with_paths(beside),
        )
