"""What each label's verdicts teach about its other candidates."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from fiveshot.core.arrays import Floats, Integers
from fiveshot.detection.decoding import DecodingSettings
from fiveshot.review.asking import most_telling
from fiveshot.review.belief import NO_RECORDING, Belief, Sounds
from fiveshot.review.placing import Placer
from fiveshot.review.space import Space
from fiveshot.survey.search import Search
from fiveshot.survey.target_file import Judged
from fiveshot.tables.verdicts import Verdict

SHOT_LOGIT = 2.5
SOFTENING = 1.5
"""A belief's log-odds are divided by this, for what it does not know."""
LEAST_DOUBT = 0.001
"""Only a person's verdict is certain."""


class Lessons:
    """`taught` is always the teaching verdicts that have a candidate: Sound, Candidate, Verdict."""

    def __init__(self, search: Search, placer: Placer) -> None:
        self.search, self.placer = search, placer
        self._scores = search.candidates["Confidence"].to_numpy()
        self._rows = [np.flatnonzero(placer.label == n) for n in range(len(search.labels))]
        self._latest: dict[int, tuple[bytes, Floats]] = {}

    def are_any(self, taught: pd.DataFrame) -> bool:
        return bool(len(taught) or self.search.target.judged)

    def confidences(self, taught: pd.DataFrame) -> Floats:
        """For every candidate. Once anything is taught, 0.5 is the threshold for every label."""
        if not self.are_any(taught):
            return self._scores
        confidences = np.empty(len(self._scores))
        for sound, rows in enumerate(self._rows):
            confidences[rows] = self._chances(sound, taught[taught["Sound"] == sound])
        return confidences.clip(LEAST_DOUBT, 1 - LEAST_DOUBT)

    def most_telling(
        self, sound: int, taught: pd.DataFrame, closed: Integers, count: int
    ) -> Integers:
        rows, chances = self._rows[sound], self._chances(sound, taught[taught["Sound"] == sound])
        is_open = np.ones(len(self._scores), bool)
        is_open[closed] = False
        candidates = self._sounds[sound][0]
        return rows[most_telling(candidates, chances, np.flatnonzero(is_open[rows]), count)]

    def judged(self, taught: pd.DataFrame) -> dict[str, Judged]:
        """With those that the target had already."""
        judged, features = dict(self.search.target.judged), self._features()
        for sound, own in taught.groupby("Sound"):
            label, rows = self.search.labels[int(str(sound))], own["Candidate"].to_numpy()
            new = Judged(features[rows], self._scores[rows], _is_call(own))
            judged[label] = judged[label].joined(new) if label in judged else new
        return judged

    def _chances(self, sound: int, taught: pd.DataFrame) -> Floats:
        rows = self._rows[sound]
        if not len(taught) and self.search.labels[sound] not in self.search.target.judged:
            return expit(self._logits(self._scores[rows]))
        own, is_call = np.searchsorted(rows, taught["Candidate"]), _is_call(taught)
        cause = own.tobytes() + is_call.tobytes()
        if sound not in self._latest or self._latest[sound][0] != cause:
            candidates, known, is_known_call = self._sounds[sound]
            # A target that was saved from this very review brings the same verdicts again.
            is_fresh = (known.likeness(candidates[own]) < 1 - 1e-4).all(axis=1)
            fresh = np.flatnonzero(is_fresh)
            belief = Belief(known[fresh] + candidates[own], np.r_[is_known_call[fresh], is_call])
            self._latest[sound] = cause, expit(belief.logits(candidates) / SOFTENING)
        return self._latest[sound][1]

    @cached_property
    def _sounds(self) -> list[tuple[Sounds, Sounds, Floats]]:
        """For each label: its candidates, its shots and earlier verdicts, and which were yes."""
        features, found = self._features(), []
        for label, rows in zip(self.search.labels, self._rows, strict=True):
            space, target = Space(features, rows), self.search.target
            shots = target.targets[label].shot_features
            shots = shots if shots.shape[1] == features.shape[1] else features[:0]
            earlier = target.judged.get(label) or Judged(
                features[:0], np.empty(0), np.empty(0, bool)
            )
            positions = space.positions(np.r_[shots, earlier.features])
            logits = np.r_[
                np.full(len(shots), SHOT_LOGIT, np.float32), self._logits(earlier.scores)
            ]
            known = Sounds(positions, logits, np.full(len(logits), NO_RECORDING))
            own = self._logits(self._scores[rows]), self.placer.recording[rows]
            candidates = Sounds(space.positions(features, rows), *own)
            found.append((candidates, known, np.r_[np.ones(len(shots), bool), earlier.is_call]))
        return found

    def _features(self) -> Floats:
        """A method that gives none is left with each call's length, frequencies and loudness."""
        if (features := self.search.features()).shape[1]:
            return features
        table = self.search.candidates
        sizes = table[["LowFreq", "HighFreq", "PeakFreq"]].assign(
            Length=table["Endtime"] - table["Starttime"]
        )
        traits = np.column_stack([np.log2(sizes.clip(lower=1e-6)), table["SNR"] / 12])
        return np.nan_to_num(traits).astype(np.float16)

    def _logits(self, scores: Floats) -> Floats:
        """0 at the model's own threshold."""
        shares = np.r_[DecodingSettings.of(self.search.target.model).threshold, scores]
        logits = logit(shares.clip(LEAST_DOUBT, 1 - LEAST_DOUBT))
        return np.asarray(logits[1:] - logits[0], np.float32)


def _is_call(taught: pd.DataFrame) -> np.ndarray:
    return (taught["Verdict"] == Verdict.YES).to_numpy()
