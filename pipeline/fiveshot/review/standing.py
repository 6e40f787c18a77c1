"""All that follows from one state of the verdict table, worked out when it is first needed."""

from functools import cached_property

import numpy as np
import pandas as pd

from fiveshot.core.arrays import Flags, Integers
from fiveshot.review import precision
from fiveshot.review.candidates import CERTAIN, Candidates, in_force
from fiveshot.review.lessons import Lessons
from fiveshot.review.sameness import NOWHERE
from fiveshot.review.verdict_table import Purpose
from fiveshot.tables.verdicts import Verdict

TAUGHT_THRESHOLD = 0.5


class Standing:
    def __init__(
        self, found: Candidates, lessons: Lessons, placed: pd.DataFrame, threshold: float | None
    ) -> None:
        self._found, self._lessons, self.placed = found, lessons, placed
        self.verdicts = verdicts = in_force(placed)
        self.teaching = verdicts[
            (verdicts["Purpose"] == Purpose.TEACHING) & verdicts["Verdict"].isin(CERTAIN)
        ]
        self.taught = self.teaching[self.teaching["Candidate"] != NOWHERE]
        self._first_threshold = lessons.search.threshold if threshold is None else threshold
        is_taught = threshold is None and lessons.are_any(self.taught)
        self.threshold = TAUGHT_THRESHOLD if is_taught else self._first_threshold

    @cached_property
    def candidates(self) -> pd.DataFrame:
        """The search's columns, then FirstConfidence, Verdict, Purpose, IsEvent and WasEvent.

        Confidence is 1 after a yes and 0 after a no. IsEvent says whether the result holds it
        now, and WasEvent whether it did before any verdict.
        """
        table = self._found.judged(self._lessons.confidences(self.taught), self.verdicts)
        was_event = np.zeros(len(table), bool)
        was_event[: len(self._found.table)] = self._found.first_events(self._first_threshold)
        is_event = self._found.are_events(table, self.threshold)
        return table.assign(IsEvent=is_event, WasEvent=was_event)

    def most_telling(self, count: int, sounds: list[int]) -> Integers:
        """The labels take turns, and the one with the fewest verdicts goes first."""
        closed = self.verdicts["Candidate"].to_numpy()
        asked = self.verdicts[self.verdicts["Purpose"] == Purpose.TEACHING]
        seen = asked["Candidate"].to_numpy()
        rows, turns = [], []
        for sound in sounds:
            rows.append(self._lessons.most_telling(sound, self.taught, seen, closed, count))
            turns.append((asked["Sound"] == sound).sum() + np.arange(len(rows[-1])))
        order = np.argsort(np.concatenate(turns), kind="stable")
        return np.concatenate(rows)[order[: max(count, 0)]]

    def turnover(self, sounds: list[int], count: int) -> float:
        """The share of a label's events that its last verdicts changed, at its largest."""
        latest = self.teaching[self.teaching["Sound"].isin(sounds)].groupby("Sound").tail(count)
        confidences = self._lessons.confidences(self.taught.drop(latest.index, errors="ignore"))
        earlier = self._found.judged(confidences, self.verdicts.drop(latest.index))
        was, now = (
            table["Confidence"].to_numpy()[: len(confidences)] >= self.threshold
            for table in (earlier, self.candidates)
        )
        labels = [self._lessons.placer.label == sound for sound in sounds]
        return max((was != now)[own].sum() / max(1, (was | now)[own].sum()) for own in labels)

    def drawn(self, sounds: list[int]) -> pd.Series:
        """The verdict of each event that can be sampled, in the order of their turns."""
        turns = self._found.turns
        is_drawn = self._can_be_sampled & np.isin(self._lessons.placer.label, sounds)
        return self.candidates["Verdict"].iloc[turns[is_drawn[turns]]]

    def precision(self, sounds: list[int]) -> precision.Precision | None:
        if not (self.verdicts["Purpose"] == Purpose.SAMPLE).any():
            return None
        table = self.candidates
        is_own = table["IsEvent"] & table["Label"].cat.codes.isin(sounds)
        is_confirmed = table["Verdict"][is_own] == Verdict.YES
        confirmed = int(is_confirmed.sum())
        return precision.estimate(self.drawn(sounds), confirmed, len(is_confirmed) - confirmed)

    @cached_property
    def _can_be_sampled(self) -> Flags:
        """The events that teaching leaves unjudged. No verdict of the sample changes them."""
        table = self._found.judged(self._lessons.confidences(self.taught), self.teaching)
        is_open = (
            self._found.are_events(table, self.threshold) & (table["Verdict"] == "").to_numpy()
        )
        return is_open[: len(self._found.table)]
