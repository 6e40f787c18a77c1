"""The recordings that a page may see and hear. It names them by number, never by path."""

import io
import json
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Any, Self

import soundfile
from pydantic import Field, model_validator
from starlette.responses import Response
from starlette.routing import Route

from fiveshot.audio.file import AudioFile
from fiveshot.audio.pictures import MOST_SAMPLES, View, picture
from fiveshot.audio.playback import (
    FASTER,
    PLAYBACK_RATE,
    SLOWER,
    describe_speed,
    playable,
    speed_for,
)
from fiveshot.audio.source import OnDisk
from fiveshot.core.errors import InputError
from fiveshot.review.page.routing import Question, route
from fiveshot.tables.names import legible

# A compressed file may be decoded whole when it is opened, which takes time and temporary space.
MOST_OPEN, MOST_OPEN_SAMPLES = 16, 2**30
LONGEST_SOUND_SECONDS = 60
SPEEDS = sorted([*SLOWER, 1, *FASTER])

Seconds = Annotated[float, Field(ge=-1e8, le=1e8)]
Hertz = Annotated[float, Field(ge=0, le=1e8)]
Pixels = Annotated[int, Field(ge=8, le=4000)]


class Which(Question):
    recording: int


class Stretch(Which):
    start: Seconds
    end: Seconds

    @model_validator(mode="after")
    def _runs_forwards(self) -> Self:
        if self.end - self.start < 1e-6:
            raise ValueError("it must end after it starts")
        return self


class PictureQuestion(Stretch):
    low_hz: Hertz
    high_hz: Hertz
    width: Pixels
    height: Pixels


class SoundQuestion(Stretch):
    low_hz: Hertz
    high_hz: Hertz
    """The band sets the speed, unless that is given."""
    speed: Annotated[float, Field(ge=SPEEDS[0], le=SPEEDS[-1])] | None = None
    margin_seconds: Annotated[float, Field(ge=0, le=5)] = 0


class Recordings:
    def __init__(self, lengths: Mapping[Path, int] | None = None) -> None:
        """An MP3 opens much sooner if its length in samples is known."""
        self._lengths = lengths or {}
        self._offered: list[tuple[str, OnDisk]] = []
        self._numbers: dict[tuple[str, OnDisk], int] = {}
        self._open: dict[int, tuple[AudioFile, ExitStack]] = {}
        self._lock = threading.Lock()

    def offer(self, name: str, source: OnDisk) -> int:
        """Lets the page have this recording, under the number that is returned."""
        if (name, source) not in self._numbers:
            self._numbers[name, source] = len(self._offered)
            self._offered.append((name, source))
        return self._numbers[name, source]

    def __getitem__(self, number: int) -> tuple[str, OnDisk]:
        if not 0 <= number < len(self._offered):
            raise InputError(f"There is no recording {number}.")
        return self._offered[number]

    @contextmanager
    def reading(self, number: int) -> Iterator[AudioFile]:
        _, source = self[number]
        if not source.path.is_file():
            raise InputError(
                f"{source.path} is no longer there. Put it back or plug in its disk, then reload."
            )
        with self._lock:
            if number not in self._open:
                closing = ExitStack()
                length = self._lengths.get(source.path)
                audio = AudioFile(source.path, source.channel, salvage=True, length=length)
                self._open[number] = closing.enter_context(audio), closing
            self._open[number] = self._open.pop(number)
            while len(self._open) > 1 and self._holds_too_much():
                self._open.pop(next(iter(self._open)))[1].close()
            try:
                yield self._open[number][0]
            except (InputError, OSError):
                # The handle may be to a disk that has been unplugged since.
                self._open.pop(number)[1].close()
                raise

    def _holds_too_much(self) -> bool:
        samples = sum(audio.length * audio.channels for audio, _ in self._open.values())
        return len(self._open) > MOST_OPEN or samples > MOST_OPEN_SAMPLES

    def routes(self) -> list[Route]:
        return [
            route("GET", "/recording", Which, self._describe),
            route("GET", "/picture", PictureQuestion, self._picture),
            route("GET", "/sound", SoundQuestion, self._sound),
        ]

    def _describe(self, asked: Which) -> dict[str, Any]:
        with self.reading(asked.recording) as audio:
            return {
                "name": legible(self[asked.recording][0]),
                "whole": View(0, audio.seconds, 0, audio.rate / 2),
                "sampled_above_seconds": MOST_SAMPLES / audio.rate,
                "speeds": [(speed, describe_speed(speed)) for speed in SPEEDS],
                "notices": audio.notices,
            }

    def _picture(self, asked: PictureQuestion) -> Response:
        if asked.high_hz - asked.low_hz < 1:
            raise InputError("A picture must span 1 Hz or more.")
        view = View(asked.start, asked.end, asked.low_hz, asked.high_hz)
        with self.reading(asked.recording) as audio:
            jpeg = picture(audio, view, asked.width, asked.height)
        return Response(jpeg, media_type="image/jpeg")

    def _sound(self, asked: SoundQuestion) -> Response:
        speed = asked.speed or speed_for((asked.low_hz, asked.high_hz))
        with self.reading(asked.recording) as audio:
            clip = playable(
                audio,
                asked.start,
                asked.end,
                speed,
                margin_seconds=asked.margin_seconds,
                longest_seconds=min(LONGEST_SOUND_SECONDS, MOST_SAMPLES / (speed * audio.rate)),
            )
        wav = io.BytesIO()
        soundfile.write(wav, clip.samples, PLAYBACK_RATE, format="WAV")
        facts = json.dumps({"start": clip.start, "speed": speed, "words": describe_speed(speed)})
        return Response(wav.getvalue(), media_type="audio/wav", headers={"Fiveshot-Clip": facts})
