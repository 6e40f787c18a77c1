"""What the stages after detection share: a system's settings, scores and events."""

from typing import Any

import numpy as np

import stage
from fiveshot.arrays import ScoredIntervals
from fiveshot.corpus.annotations import read_shots
from fiveshot.corpus.layout import Recording
from fiveshot.detection.decoding import DecodingSettings, decode
from fiveshot.settings import Settings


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
