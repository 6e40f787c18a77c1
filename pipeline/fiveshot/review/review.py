"""Say yes or no to a few of a search's candidates, and all the others are judged again."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from fiveshot.audio.source import OnDisk
from fiveshot.core.errors import InputError
from fiveshot.review import telling
from fiveshot.review.advice import Advice, advise
from fiveshot.review.candidates import Candidates
from fiveshot.review.lessons import Lessons
from fiveshot.review.placing import Placer
from fiveshot.review.precision import Precision
from fiveshot.review.sameness import NOWHERE, refuse_other_shots
from fiveshot.review.standing import Standing
from fiveshot.review.verdict_table import BAND, FOUND, NO_VERDICTS, Purpose, VerdictTable
from fiveshot.survey.publishing import Reviewed, publish
from fiveshot.survey.results import as_written, standing_events
from fiveshot.survey.search import Search
from fiveshot.survey.store import Store
from fiveshot.survey.target_file import TargetFile
from fiveshot.tables.layout import Layout
from fiveshot.tables.verdicts import Verdict

NO_RESULT = "a search without a result has no table of verdicts"


class Review:
    """The verdicts on one result of `fiveshot detect`. It reads no audio.

    >>> review = Review("season.csv")
    >>> asked = review.ask(10)
    >>> review.tell(asked.assign(Verdict=["yes", "no", ...]))
    >>> review.save()
    """

    def __init__(self, result: str | PathLike[str] | Search, *, real_time: bool = False) -> None:
        """A slowed recording's times and frequencies are its own, as in tables, or else real."""
        self.search = result if isinstance(result, Search) else Search.open(Path(result))
        outputs, self._real_time = self.search.outputs, real_time
        self._table = VerdictTable(outputs.output) if outputs else None
        self._manifest = self._stored_manifest()
        self._placer = Placer(self.search)
        self._found = Candidates(self.search, self._placer)
        self._lessons = Lessons(self.search, self._placer)
        self._threshold = self.search.options.threshold
        self._latest: tuple[pd.DataFrame, Standing] | None = None
        if self._table:
            refuse_other_shots(self._table, self.search.target)

    @property
    def labels(self) -> list[str]:
        return self.search.labels

    @property
    def verdicts_path(self) -> Path:
        assert self._table, NO_RESULT
        return self._table.path

    @property
    def threshold(self) -> float:
        """The one that was asked for; otherwise the model's, and 0.5 once verdicts teach."""
        return self._standing.threshold

    @threshold.setter
    def threshold(self, threshold: float) -> None:
        self._threshold, self._latest = _checked(threshold), None

    @property
    def notices(self) -> list[str]:
        """Verdicts that are kept, but that this search has no use for."""
        placed = self._standing.placed
        idle = placed[(placed["Recording"] == NOWHERE) & (placed["Verdict"] != "")]
        return [
            f"{place}: fits no recording, time or label of this search, so it is kept but not used"
            + f"; so are {len(idle) - 1} more" * (len(idle) > 1)
            for place in idle["Place"].head(1)
        ]

    def candidates(self) -> pd.DataFrame:
        """All of them as they stand, with the calls that were drawn. See `Standing.candidates`."""
        return self._shown(self._standing.candidates)

    def ask(self, count: int = 10, label: str | None = None) -> pd.DataFrame:
        """The unjudged candidates that would teach most."""
        standing = self._standing
        rows = standing.most_telling(count, self._sounds(label))
        return self._shown(standing.candidates.iloc[rows], Purpose.TEACHING)

    def sample(self, count: int = 10, label: str | None = None) -> pd.DataFrame:
        """The next events of the random sample, whose verdicts measure the precision."""
        standing = self._standing
        drawn = standing.drawn(self._sounds(label))
        rows = drawn.index[drawn == ""][: max(count, 0)]
        return self._shown(standing.candidates.iloc[rows], Purpose.SAMPLE)

    def tell(
        self, verdicts: pd.DataFrame | str | PathLike[str], layout: Layout | None = None
    ) -> None:
        """Store verdicts: rows with a Verdict of yes, no or unsure, or a table or folder of such.

        In a frame, an empty text withdraws a verdict. A yes on no candidate adds a call.
        """
        assert self._table, NO_RESULT
        check = partial(telling.checked, self.search, self._placer)
        if isinstance(verdicts, pd.DataFrame):
            if (told := telling.from_frame(verdicts)).empty:
                return
            told = check(told, is_real=self._real_time)
        else:
            tables = telling.from_tables(Path(verdicts), layout)
            told = pd.concat(check(rows, table) for table, rows in tables.items())
        with self._table.locked():
            rows = self._placer.with_folders(self._table.read())
            self._table.write(telling.merged(rows, self._placer.place(rows), told))

    def correct(
        self,
        row: Mapping[str, Any],
        start: float,
        end: float,
        band_hz: tuple[float, float] | None = None,
    ) -> None:
        """Say yes to a candidate, with a better box."""
        found = dict(zip(FOUND, (row["Starttime"], row["Endtime"]), strict=True))
        band = dict(zip(BAND, band_hz, strict=True)) if band_hz else {}
        box = {"Starttime": start, "Endtime": end, "Verdict": Verdict.YES}
        self.tell(pd.DataFrame([dict(row) | found | band | box]))

    def events(self, threshold: float | None = None) -> pd.DataFrame:
        """The result as it would be written."""
        threshold = self.threshold if threshold is None else _checked(threshold)
        return as_written(self.search, standing_events(self.search, self._plain(), threshold))

    def precision(self, label: str | None = None) -> Precision | None:
        """Of the result as it would be written, once some of the sample is judged."""
        return self._standing.precision(self._sounds(label))

    def advice(self, label: str | None = None) -> Advice:
        """Whether to go on teaching, to judge the sample, or to stop."""
        return advise(self._standing, self._sounds(label))

    def save(
        self, *, force: bool = False, jobs: int | None = None
    ) -> tuple[pd.DataFrame, list[str]]:
        """Write all of `detect`'s outputs again. Returns the result's table, and warnings."""
        if self._stored_manifest() != self._manifest:
            raise InputError(
                f"{self.verdicts_path}: `detect` has run again since this review began. The"
                " verdicts are safe; start the review again to write the result"
            )
        checked = {label: found for label in self.labels if (found := self.precision(label))}
        count = len(self._standing.verdicts)
        if self.search.target.judged:
            # The target may have been saved from this very review.
            count += self.target().verdict_count - len(self._standing.taught)
        reviewed = Reviewed(count, dict(checked))
        return publish(
            self.search, self._plain(), self.threshold, reviewed=reviewed, force=force, jobs=jobs
        )

    def target(self) -> TargetFile:
        """The search's target with the teaching verdicts, for other recordings to start from."""
        return replace(self.search.target, judged=self._lessons.judged(self._standing.taught))

    def source(self, name: str, channel: int = 0) -> OnDisk:
        return OnDisk(self._paths[name], int(channel) or None)

    def shots(self, label: str) -> list[tuple[OnDisk, float, float]]:
        """Those whose recording's place is known, in real time."""
        target, searched = self.search.target, self.search.recordings
        paths = target.paths | dict(zip(searched["Identity"], self._paths.values(), strict=True))
        columns = ["Identity", "Channel", "Starttime", "Endtime"]
        shots = target.shots.loc[target.shots["Label"] == label, columns]
        return [
            (OnDisk(paths[identity], channel or None), start, end)
            for identity, channel, start, end in shots.itertuples(index=False)
            if identity in paths
        ]

    @cached_property
    def _paths(self) -> dict[str, Path]:
        return {str(name): Path(path) for name, path in self.search.recordings["Path"].items()}

    @property
    def _standing(self) -> Standing:
        """Follows the table, whoever changed it."""
        rows = self._table.read() if self._table else NO_VERDICTS
        if not self._latest or self._latest[0] is not rows:
            placed = self._placer.place(rows)
            self._latest = rows, Standing(self._found, self._lessons, placed, self._threshold)
        return self._latest[1]

    def _stored_manifest(self) -> object:
        outputs = self.search.outputs
        return outputs and Store(outputs.output).has_search and Store(outputs.output).finished()[1]

    def _sounds(self, label: str | None) -> list[int]:
        return [self.labels.index(name) for name in self.search.target.only(label).targets]

    def _plain(self) -> pd.DataFrame:
        """The candidates in a search's own columns, without those that have a no."""
        table, like = self._standing.candidates, self.search.candidates
        return table.loc[table["Confidence"] > 0, like.columns].astype(like.dtypes)

    def _shown(self, table: pd.DataFrame, purpose: Purpose | None = None) -> pd.DataFrame:
        slowing = self._placer.expansions
        if not self._real_time and (slowing != 1).any():
            table = self._placer.rescaled(table, slowing[table["Audiofilename"].cat.codes])
        if purpose:
            texts = dict.fromkeys(["Audiofilename", "Label", "Verdict"], "str")
            return table.astype(texts).assign(Purpose=str(purpose)).reset_index(drop=True)
        return table


def _checked(threshold: float) -> float:
    if not 0 <= threshold <= 1:
        raise InputError(f"the threshold {threshold:g} is not between 0 and 1")
    return threshold
