"""What the page of `fiveshot mark` asks for."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from starlette.routing import Route

from fiveshot.audio.pictures import View, band_to_show
from fiveshot.audio.source import OnDisk
from fiveshot.core.errors import InputError
from fiveshot.review.page.boxes import Box, Edit
from fiveshot.review.page.recordings import Recordings
from fiveshot.review.page.routing import Question, route
from fiveshot.review.page.shots_file import Shot, ShotsFile


class Marking:
    def __init__(self, sources: Mapping[str, OnDisk], table: ShotsFile, next_command: str) -> None:
        self._recordings, self._table, self._next_command = Recordings(), table, next_command
        self._numbers = {name: self._recordings.offer(name, s) for name, s in sources.items()}
        self._scales: dict[int, tuple[float, float]] = {}

    def routes(self) -> list[Route]:
        return [
            *self._recordings.routes(),
            route("GET", "/setup", Question, self._setup),
            route("GET", "/marks", Question, self._marks),
            route("POST", "/edit", Edit, self._edit),
        ]

    def _setup(self, _: Question) -> dict[str, Any]:
        return {
            "recordings": list(self._numbers),
            "table": str(self._table.path),
            "next_command": self._next_command,
        }

    def _marks(self, _: Question) -> list[dict[str, Any]]:
        marks = []
        for shot in self._table.shots():
            if (number := self._numbers.get(shot.name)) is not None:
                # A recording that cannot be read says so when it is opened.
                with suppress(InputError):
                    marks.append(self._shown(number, shot))
        return marks

    def _edit(self, edit: Edit) -> dict[str, Any] | None:
        before, after = (self._shot(box) if box else None for box in (edit.before, edit.after))
        self._table.edit(before, after)
        return edit.after.model_dump() if edit.after else None

    def _scale(self, number: int) -> tuple[float, float]:
        """The recording's time expansion, and its highest frequency."""
        if number not in self._scales:
            with self._recordings.reading(number) as audio:
                self._scales[number] = audio.expansion, audio.rate / 2
        return self._scales[number]

    def _shot(self, box: Box) -> Shot:
        expansion, _ = self._scale(box.recording)
        band_hz = box.band_hz and (box.band_hz[0] / expansion, box.band_hz[1] / expansion)
        name, _ = self._recordings[box.recording]
        return Shot(name, box.start * expansion, box.end * expansion, box.label, band_hz)

    def _shown(self, number: int, shot: Shot) -> dict[str, Any]:
        expansion, highest_hz = self._scale(number)
        start, end = shot.start / expansion, shot.end / expansion
        band_hz = shot.band_hz and (shot.band_hz[0] * expansion, shot.band_hz[1] * expansion)
        low_hz, high_hz = band_hz or (None, None)
        return {
            "recording": number,
            "start": start,
            "end": end,
            "low_hz": low_hz,
            "high_hz": high_hz,
            "label": shot.label,
            "view": View.around(start, end, band_to_show(band_hz or (0, highest_hz), highest_hz)),
        }
