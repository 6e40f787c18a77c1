"""Short WAV files that say who wrote them, so that they are never taken for recordings."""

import io
from pathlib import Path

import numpy as np
from soundfile import SoundFile

from fiveshot.audio.reading.metadata import CLIP_TAG, Metadata
from fiveshot.audio.reading.riff import wav_layout
from fiveshot.core.arrays import Floats


def clip_bytes(samples: Floats, rate: int) -> bytes:
    # A float recording may exceed full scale, which whole numbers would clip.
    subtype = "FLOAT" if np.abs(samples).max(initial=0) > 1 else "PCM_24"
    with SoundFile(file := io.BytesIO(), "w", rate, 1, subtype, format="WAV") as clip:
        clip.software = CLIP_TAG
        clip.write(samples)
    return file.getvalue()


def is_own_clip(path: Path) -> bool:
    """Reads the header alone."""
    return Metadata.of(wav_layout(path)).is_own_clip
