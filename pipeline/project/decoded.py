"""What the stages after detection share: a system's settings, scores and events."""

from pathlib import Path
from typing import Any

import numpy as np

from fiveshot.challenge.data.annotations import read_shots
from fiveshot.core.intervals import lengths
from fiveshot.core.recording import Recording
from fiveshot.core.settings import Settings
from fiveshot.detection.decoding import DecodingSettings, decode
from fiveshot.detection.events import Events
from project import stage


class System(Settings):
    network: str
    detection: dict[str, Any]
    decoding: DecodingSettings


def _read_scores(path: Path) -> Events:
    rows = np.load(path)
    return Events.plain(rows[:, :2], rows[:, 2])


class Scored:
    """One system's stored scores for one split."""

    def __init__(self, system: str, split: str) -> None:
        self.decoding = stage.settings(System, "systems", system).decoding
        folder, recordings = stage.SCORES / system / split, stage.recordings(split)
        self.scores = {r: _read_scores(folder / f"{r.key}.npy") for r in recordings}
        self._shot_seconds = {r: lengths(read_shots(r.table).marks) for r in recordings}

    def events(self, threshold: float | None = None) -> dict[Recording, Events]:
        decoding = self.decoding.model_copy(update={"threshold": threshold} if threshold else {})
        return {r: decode(rows, self._shot_seconds[r], decoding) for r, rows in self.scores.items()}
