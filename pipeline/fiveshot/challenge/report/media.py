"""Pictures and sounds, encoded to sit inside a web page."""

import base64
import io
from dataclasses import dataclass

import soundfile
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from fiveshot.audio.pictures import View, picture
from fiveshot.audio.playback import PLAYBACK_RATE, playable
from fiveshot.audio.samples import Audio

COLUMNS = 1200
CLOSE_UP_PIXELS = (240, 150)
MARGIN_SECONDS = 0.3
LONGEST_CLIP_SECONDS = 5


@dataclass(frozen=True)
class Tick:
    percent: float
    text: str


@dataclass(frozen=True)
class CloseUp:
    view: View
    picture: str
    sound: str
    heard: tuple[float, float]
    """The stretch of the recording that the sound holds, in seconds."""


def data_address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def spectrogram_picture(audio: Audio) -> bytes:
    """A JPEG of the whole recording, of the same size however long that is."""
    return picture(audio, View(0, audio.seconds, 0, audio.rate / 2), COLUMNS, 128, quality=60)


def close_up(audio: Audio, start: float, end: float, view: View, speed: float) -> CloseUp:
    clip = playable(
        audio,
        start,
        end,
        speed,
        margin_seconds=MARGIN_SECONDS,
        longest_seconds=LONGEST_CLIP_SECONDS,
    )
    sound = io.BytesIO()
    soundfile.write(sound, clip.samples, PLAYBACK_RATE, format="MP3", compression_level=0.7)
    return CloseUp(
        view,
        data_address("image/jpeg", picture(audio, view, *CLOSE_UP_PIXELS, quality=65)),
        data_address("audio/mpeg", sound.getvalue()),
        (clip.start, clip.end),
    )


def ticks(low: float, high: float, unit: str, most: int = 4) -> list[Tick]:
    """Round values along an axis. The last one carries the unit."""
    if unit == "Hz" and high > 2000:
        low, high, unit = low / 1000, high / 1000, "kHz"
    rounded = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)
    values = [value for value in rounded if max(low, 0) <= value <= high]
    return [
        Tick(100 * (v - low) / (high - low), f"{v:.10g} {unit if v == values[-1] else ''}".strip())
        for v in values
    ]


def figure_address(figure: Figure) -> str:
    drawn = io.BytesIO()
    figure.savefig(drawn, format="png", dpi=120)
    return data_address("image/png", drawn.getvalue())
