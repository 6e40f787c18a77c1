"""What the stages after detection share: a system's settings, scores and events."""

from typing import Any

import numpy as np

from fiveshot.challenge.data.annotations import read_shots
from fiveshot.challenge.data.layout import Recording
from fiveshot.core.arrays import ScoredIntervals
from fiveshot.core.settings import Settings
from fiveshot.detection.decoding import DecodingSettings, decode
from project import stage


class System(Settings):
    network: str
    detection: dict[str, Any]
    decoding: DecodingSettings


class Scored:
    """One system's stored scores for one split."""

    def __init__(self, system: str, split: str) -> None:
        self.decoding = stage.settings(System, "systems", system).decoding
        folder, recordings = stage.SCORES / system / split, stage.recordings(split)
        self.scores = {r: np.load(folder / f"{r.key}.npy") for r in recordings}
        self._shots = {recording: read_shots(recording.table) for recording in recordings}

    def events(self, threshold: float | None = None) -> dict[Recording, ScoredIntervals]:
        decoding = self.decoding.model_copy(update={"threshold": threshold} if threshold else {})
        return {r: decode(rows, self._shots[r], decoding) for r, rows in self.scores.items()}
