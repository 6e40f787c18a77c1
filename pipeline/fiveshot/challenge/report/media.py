"""Pictures and sounds, encoded to sit inside a web page."""

import base64
import io

import numpy as np
import soundfile
import soxr
from matplotlib.figure import Figure
from matplotlib.image import imsave

from fiveshot.audio.samples import Audio
from fiveshot.survey.overview import coarse_spectrogram

COLUMNS = 1200
PLAYBACK_RATE = 32_000
MARGIN_SECONDS = 0.3
LONGEST_CLIP_SECONDS = 3
# Recordings above this rate are slowed down, since their calls are likely ultrasonic.
ULTRASONIC_RATE = 96_000
SLOWDOWN = 10


def data_address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def spectrogram_picture(audio: Audio) -> bytes:
    """A JPEG of the whole recording, of the same size however long that is."""
    decibels = coarse_spectrogram(audio, COLUMNS)
    rows = decibels.reshape(-1, 2, COLUMNS).max(axis=1)
    # Each row's usual level is taken out, or low rumble would drown the calls.
    rows -= np.percentile(rows, 20, axis=1, keepdims=True)
    picture, loud = io.BytesIO(), max(6.0, float(np.percentile(rows, 99.8)))
    imsave(picture, rows, 0, loud, "gray_r", "jpeg", "lower", pil_kwargs={"quality": 55})
    return picture.getvalue()


def clip_address(audio: Audio, start: float, end: float) -> str:
    slowdown = SLOWDOWN if audio.rate > ULTRASONIC_RATE else 1
    rate = audio.rate / slowdown
    first = round(start * audio.rate - MARGIN_SECONDS * rate)
    last = min(end * audio.rate + MARGIN_SECONDS * rate, first + LONGEST_CLIP_SECONDS * rate)
    samples = soxr.resample(audio.read(first, round(last)), rate, PLAYBACK_RATE)
    clip = io.BytesIO()
    levelled = 0.7 * samples / (np.abs(samples).max() + 1e-12)
    soundfile.write(clip, levelled, PLAYBACK_RATE, format="MP3", compression_level=0.7)
    return data_address("audio/mpeg", clip.getvalue())


def figure_address(figure: Figure) -> str:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=130)
    return data_address("image/png", picture.getvalue())
