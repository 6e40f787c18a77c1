"""Finds what each verdict is about in today's search: its recording, its label and its candidate.

Candidates are numbered anew by every search, so a verdict names none.
"""

from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from fiveshot.core.arrays import Flags, Floats, Integers, Intervals
from fiveshot.core.intervals import iou, matching_pairs
from fiveshot.review.sameness import NOWHERE, short_id, sounds_meant
from fiveshot.review.verdict_table import BAND, FOUND, TIMES
from fiveshot.survey.search import Search
from fiveshot.tables.recordings import Recordings

# Above these IoUs two boxes are around one sound, and are one box but for rounding.
SAME_SOUND, SAME_BOX = 0.3, 0.9


def found_boxes(rows: pd.DataFrame) -> Intervals:
    """Each row's box as it was before any correction."""
    found = rows[FOUND].to_numpy(float)
    return np.where(np.isnan(found), rows[TIMES].to_numpy(float), found)


class Placer:
    def __init__(self, search: Search) -> None:
        self._search, recordings = search, search.recordings
        self.audio_ids = np.array([i and short_id(i, 6) for i in recordings["Identity"]], object)
        self.expansions = recordings["Expansion"].to_numpy(float)
        self.recording = recordings.index.get_indexer(pd.Index(search.candidates["Audiofilename"]))
        self.label = pd.Index(search.labels).get_indexer(pd.Index(search.candidates["Label"]))
        self._times = search.candidates[TIMES].to_numpy()
        self._channels = search.candidates["Channel"].to_numpy()
        self._seconds = recordings["Seconds"].fillna(0).to_numpy(float)

    def place(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The rows in real time, with the numbers of their Recording, Sound and Candidate.

        A drawn call's candidate is NOWHERE, and all three are for a verdict that fits nothing.
        """
        sound, recording = sounds_meant(rows, self._search.target), self.recordings(rows)
        placed = self.rescaled(rows, 1 / self.expansions[recording])
        placed["Channel"] *= self._search.options.each_channel
        starts, ends = placed[TIMES].to_numpy().T
        fits = (starts < ends) & (starts < self._seconds[recording]) & (rows["Verdict"] != "")
        fits = np.asarray(fits) & (sound != NOWHERE) & (recording != NOWHERE)
        placed = placed.assign(Recording=recording, Sound=sound, Candidate=NOWHERE, Overlap=0.0)
        placed.loc[fits, "Candidate"], placed.loc[fits, "Overlap"] = self.nearest(placed[fits])
        fits = fits & ~self._is_other_audio(placed)
        placed.loc[~fits, ["Recording", "Sound", "Candidate"]] = NOWHERE
        return placed

    def recordings(self, rows: pd.DataFrame, table: Path | None = None) -> Integers:
        """By name and content; failing that by content, as folders get renamed; then by name."""
        names, ids = rows["Audiofilename"], rows["AudioId"].to_numpy()
        found = self._search.recordings.index.get_indexer(pd.Index(names))
        for row in np.flatnonzero((ids != "") & ((found < 0) | (ids != self.audio_ids[found]))):
            found[row] = self._by_audio_id.get(ids[row], found[row])
        if (is_lost := found == NOWHERE).any():
            paths = self._known.named(set(names[is_lost]), table, str(table or "the verdicts"))
            found[is_lost] = [self._by_path.get(paths.get(n), NOWHERE) for n in names[is_lost]]
        return found

    def with_folders(self, rows: pd.DataFrame) -> pd.DataFrame:
        """A bare name gets the folders of the recording that its AudioId vouches for."""
        known = self._search.recordings.index
        names = []
        for name, audio_id in zip(rows["Audiofilename"], rows["AudioId"], strict=True):
            path = str(known[self._by_audio_id[audio_id]]) if audio_id in self._by_audio_id else ""
            names.append(path if audio_id and path.rpartition("/")[2] == name else name)
        return rows.assign(Audiofilename=pd.Series(names, rows.index, object))

    def namesake(self, table: Path | None) -> int:
        """The recording of a table that names none."""
        if len(self._by_path) == 1:
            return 0
        return self._by_path.get(table and self._known.namesake(table), NOWHERE)

    def nearest(self, placed: pd.DataFrame) -> tuple[Integers, Floats]:
        """Each row's candidate, and its IoU. A Sound that is NOWHERE may have any label."""
        recording, sound, channel = placed[["Recording", "Sound", "Channel"]].to_numpy(int).T
        is_near = np.zeros(len(self._seconds), bool)
        is_near[recording] = True
        near = np.flatnonzero(is_near[self.recording])
        candidates = self._end_to_end(self._times[near], self.recording[near])
        boxes = self._end_to_end(found_boxes(placed), recording)
        pair, row = matching_pairs(candidates, boxes, SAME_SOUND)
        candidate, overlap = near[pair], iou(candidates[pair], boxes[row])
        is_alike = (
            (self.recording[candidate] == recording[row])
            & ((self.label[candidate] == sound[row]) | (sound[row] == NOWHERE))
            & ((self._channels[candidate] == channel[row]) | (channel[row] == 0))
        )
        pairs = pd.DataFrame({"row": row, "candidate": candidate, "overlap": overlap})[is_alike]
        best = pairs.sort_values("overlap").drop_duplicates("row", keep="last").set_index("row")
        best = best.reindex(range(len(placed)))
        return best["candidate"].fillna(NOWHERE).to_numpy(int), best["overlap"].fillna(0).to_numpy()

    @staticmethod
    def rescaled(rows: pd.DataFrame, slowing: Floats) -> pd.DataFrame:
        times, frequencies = rows.filter([*TIMES, *FOUND]), rows.filter([*BAND, "PeakFreq"])
        changed = (*times.mul(slowing, axis=0).items(), *frequencies.div(slowing, axis=0).items())
        return rows.assign(**{str(name): values for name, values in changed})

    def _end_to_end(self, times: Intervals, recording: Integers) -> Intervals:
        return times + (self._seconds.cumsum() - self._seconds)[recording, None]

    def _is_other_audio(self, placed: pd.DataFrame) -> Flags:
        """A file with other bytes is the same recording if the same boxes were found in it."""
        ids = placed["AudioId"]
        is_changed = (ids != "") & (ids != self.audio_ids[placed["Recording"]])
        agreeing = (placed["Overlap"] > SAME_BOX).groupby([placed["Recording"], ids])
        return np.asarray(is_changed & (agreeing.transform("mean") <= 0.5))

    @cached_property
    def _by_audio_id(self) -> dict[str, int]:
        is_copy = pd.Index(self.audio_ids).duplicated(keep=False)
        return {self.audio_ids[number]: int(number) for number in np.flatnonzero(~is_copy)}

    @cached_property
    def _by_path(self) -> dict[Path | None, int]:
        return {Path(path): n for n, path in enumerate(self._search.recordings["Path"])}

    @cached_property
    def _known(self) -> Recordings:
        return Recordings(filter(None, self._by_path), [self._search.root])
