"""What each label's verdicts teach about its other candidates."""

from functools import cached_property, lru_cache, partial

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from fiveshot.core.arrays import Flags, Floats, Integers
from fiveshot.detection.decoding import DecodingSettings
from fiveshot.review.asking import most_telling
from fiveshot.review.belief import NO_RECORDING, Belief, Sounds
from fiveshot.review.placing import Placer
from fiveshot.review.space import Space, features_of
from fiveshot.survey.search import Search
from fiveshot.survey.target_file import Judged
from fiveshot.tables.verdicts import Verdict

SHOT_SCORE = 0.99
# The detector's log-odds count for less and less beyond this: it is often sure of a look-alike.
CREDIBLE_LOGIT = 2
# These turn a belief's log-odds into a confidence's. F is best a little short of even odds.
LENIENCE, SOFTENING = 0.25, 1.5
LEAST_DOUBT = 0.001
"""Only a person's verdict is certain."""
SAME_LIKENESS = 0.9999


class Lessons:
    """`taught` is always the teaching yeses and noes that have a candidate."""

    def __init__(self, search: Search, placer: Placer) -> None:
        self.search, self.placer = search, placer
        self._scores = search.candidates["Confidence"].to_numpy()
        self._rows = [np.flatnonzero(placer.label == n) for n in range(len(search.labels))]
        # Each label keeps two: today's, and the earlier one that advice compares it with.
        self._fits = [lru_cache(2)(partial(self._fit, n)) for n in range(len(search.labels))]

    def are_any(self, taught: pd.DataFrame) -> bool:
        return bool(len(taught) or self.search.target.judged)

    def confidences(self, taught: pd.DataFrame) -> Floats:
        """For every candidate. Once anything is taught, 0.5 is the threshold for every label."""
        if not self.are_any(taught):
            return self._scores
        confidences = expit(self._own_logits(self._scores))
        for sound, (label, rows) in enumerate(zip(self.search.labels, self._rows, strict=True)):
            if label in self.search.target.judged or (taught["Sound"] == sound).any():
                confidences[rows] = expit(self._believed(sound, taught) / SOFTENING)
        return confidences.clip(LEAST_DOUBT, 1 - LEAST_DOUBT)

    def most_telling(
        self, sound: int, taught: pd.DataFrame, seen: Integers, closed: Integers, count: int
    ) -> Integers:
        """Candidates' numbers, but none of the `closed`. Teaching has shown those in `seen`."""
        rows, (candidates, known, _) = self._rows[sound], self._sounds[sound]
        shown = known + candidates[np.flatnonzero(np.isin(rows, seen))]
        open_rows, logits = np.flatnonzero(~np.isin(rows, closed)), self._believed(sound, taught)
        return rows[most_telling(candidates, logits, open_rows, shown, count)]

    def judged(self, taught: pd.DataFrame) -> dict[str, Judged]:
        """With those that the target had already."""
        judged, features = dict(self.search.target.judged), features_of(self.search)
        for sound, label in enumerate(self.search.labels):
            rows, is_call = _of(sound, taught)
            if len(rows):
                new = Judged(features[rows], self._scores[rows], is_call)
                judged[label] = judged[label].joined(new) if label in judged else new
        return judged

    def _believed(self, sound: int, taught: pd.DataFrame) -> Floats:
        rows, is_call = _of(sound, taught)
        return self._fits[sound](tuple(rows), tuple(is_call))

    def _fit(self, sound: int, rows: tuple[int, ...], is_call: tuple[bool, ...]) -> Floats:
        """The log-odds of a label's candidates."""
        candidates, known, is_known_call = self._sounds[sound]
        own = candidates[np.searchsorted(self._rows[sound], rows)]
        # A target that was saved from this very review brings the same verdicts again.
        fresh = np.flatnonzero((known.likeness(own) < SAME_LIKENESS).all(axis=1))
        belief = Belief(known[fresh] + own, np.r_[is_known_call[fresh], np.array(is_call, bool)])
        return belief.logits(candidates) + LENIENCE

    @cached_property
    def _sounds(self) -> list[tuple[Sounds, Sounds, Flags]]:
        """For each label: its candidates, its shots and earlier verdicts, and which were yes."""
        features, sounds = features_of(self.search), []
        for label, rows in zip(self.search.labels, self._rows, strict=True):
            space, known = Space(features, rows), self._known(label, features.shape[1])
            logits, recordings = self._credible(self._scores[rows]), self.placer.recording[rows]
            candidates = Sounds(space.positions(features, rows), logits, recordings)
            logits, recordings = (
                self._credible(known.scores),
                np.full(len(known.scores), NO_RECORDING),
            )
            earlier = Sounds(space.positions(known.features), logits, recordings)
            sounds.append((candidates, earlier, known.is_call))
        return sounds

    def _known(self, label: str, size: int) -> Judged:
        shots = self.search.target.targets[label].shot_features
        shots = shots if shots.shape[1] == size else np.empty((0, size), np.float16)
        known = Judged(shots, np.full(len(shots), SHOT_SCORE), np.ones(len(shots), bool))
        earlier = self.search.target.judged.get(label)
        return known.joined(earlier) if earlier else known

    def _credible(self, scores: Floats) -> Floats:
        logits = CREDIBLE_LOGIT * np.arcsinh(self._own_logits(scores) / CREDIBLE_LOGIT)
        return logits.astype(np.float32)

    def _own_logits(self, scores: Floats) -> Floats:
        """The detector's, with 0 at its model's threshold."""
        shares = np.r_[DecodingSettings.of(self.search.target.model).threshold, scores]
        logits: Floats = logit(shares.clip(LEAST_DOUBT, 1 - LEAST_DOUBT))
        return logits[1:] - logits[0]


def _of(sound: int, taught: pd.DataFrame) -> tuple[Integers, Flags]:
    """One label's judged candidates, and which of them are calls."""
    own = taught[taught["Sound"] == sound].sort_values("Candidate")
    return own["Candidate"].to_numpy(), (own["Verdict"] == Verdict.YES).to_numpy()
