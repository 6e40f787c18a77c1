"""Between a review's rows and the page's boxes."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from fiveshot.audio.pictures import View, band_to_show
from fiveshot.audio.playback import describe_speed, speed_for
from fiveshot.core.intervals import iou
from fiveshot.core.thinning import even_steps
from fiveshot.review.page.boxes import Box
from fiveshot.review.page.recordings import Recordings
from fiveshot.review.review import Review
from fiveshot.tables.names import legible

SHOTS_SHOWN = 5


class Calls:
    def __init__(self, review: Review, recordings: Recordings) -> None:
        self._review, self._recordings = review, recordings
        self._channels: dict[int, int] = {}
        self._scale = cache(self._scale_of)

    def of(self, label: str, number: int | None = None) -> pd.DataFrame:
        """The label's candidates: all, or those in one of the page's recordings."""
        rows = self._review.candidates()
        if number is not None:
            name, _ = self._recordings[number]
            is_there = rows["Audiofilename"] == name
            rows = rows[is_there & (rows["Channel"] == self._channels.get(number))]
        return rows if self._review.labels == [label] else rows[rows["Label"] == label]

    def nearest(self, box: Box) -> pd.DataFrame:
        """The one row that this box is, or has been corrected to. Empty if it is gone."""
        rows = self.of(box.label, box.recording)
        overlaps = iou(np.array([box.start, box.end]), rows[["Starttime", "Endtime"]].to_numpy())
        return rows.iloc[[int(overlaps.argmax())] if (overlaps > 0).any() else []]

    def as_row(self, box: Box) -> dict[str, Any]:
        return {
            "Audiofilename": self._recordings[box.recording][0],
            "Channel": self._channels.get(box.recording, 0),
            "Starttime": box.start,
            "Endtime": box.end,
            "LowFreq": np.nan if box.low_hz is None else box.low_hz,
            "HighFreq": np.nan if box.high_hz is None else box.high_hz,
            "Label": box.label,
            "Purpose": box.purpose,
        }

    def as_boxes(self, rows: pd.DataFrame) -> list[dict[str, Any]]:
        return [
            {
                "recording": self._number(row["Audiofilename"], row["Channel"]),
                "start": row["Starttime"],
                "end": row["Endtime"],
                "low_hz": row["LowFreq"] if row["LowFreq"] < row["HighFreq"] else None,
                "high_hz": row["HighFreq"] if row["LowFreq"] < row["HighFreq"] else None,
                "label": row["Label"],
                "confidence": row["Confidence"],
                "verdict": row["Verdict"],
                "purpose": row["Purpose"],
                "is_detection": row["IsEvent"],
            }
            for row in rows.to_dict("records")
        ]

    def as_cards(self, rows: pd.DataFrame) -> list[dict[str, Any]]:
        return [
            box
            | {"name": legible(self._recordings[box["recording"]][0])}
            | {"view": View.around(box["start"], box["end"], *self._scale(box["label"]))}
            for box in self.as_boxes(rows)
        ]

    def shots(self, label: str) -> dict[str, Any]:
        """Up to five, spread over all there are. Without them, the surest detections stand in."""
        at_hand = [shot for shot in self._review.shots(label) if shot[0].path.is_file()]
        spread = even_steps(len(at_hand), SHOTS_SHOWN)
        calls = [
            {
                "recording": self._recordings.offer(source.path.name, source),
                "start": start,
                "end": end,
                "view": View.around(start, end, *self._scale(label)),
            }
            for source, start, end in (at_hand[position] for position in spread)
        ]
        low_hz, high_hz = band_hz = self._band_hz(label)
        return {
            "calls": calls or self.as_cards(self.of(label).nlargest(SHOTS_SHOWN, "Confidence")),
            "are_shots": bool(calls),
            "band": {"low_hz": low_hz, "high_hz": high_hz},
            "speed": speed_for(band_hz),
            "speed_words": describe_speed(speed_for(band_hz)),
        }

    def _number(self, name: str, channel: int) -> int:
        number = self._recordings.offer(name, self._review.source(name, channel))
        self._channels[number] = channel
        return number

    def _band_hz(self, label: str) -> tuple[float, float]:
        low_hz, high_hz = self._review.search.target.bands_hz.get(label, (0, 0))
        return (low_hz, high_hz) if low_hz < high_hz else (0, self._highest_hz())

    def _highest_hz(self) -> float:
        return float(self._review.search.recordings["Rate"].max()) / 2

    def _scale_of(self, label: str) -> tuple[tuple[float, float], float]:
        """The band and the usual length by which all of a label's close-ups are drawn."""
        seconds = self._review.search.target.targets[label].shot_seconds
        return band_to_show(self._band_hz(label), self._highest_hz()), float(np.median(seconds))
