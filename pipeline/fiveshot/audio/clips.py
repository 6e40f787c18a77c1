"""Short WAV files that say who wrote them, so that they are never taken for recordings."""

from pathlib import Path

import numpy as np
from soundfile import SoundFile

from fiveshot.audio.reading.metadata import CLIP_TAG, Metadata
from fiveshot.audio.reading.riff import wav_layout
from fiveshot.core.arrays import Floats


def write_clip(path: Path, samples: Floats, rate: int) -> None:
    # A float recording may exceed full scale, which whole numbers would clip.
    subtype = "FLOAT" if np.abs(samples).max(initial=0) > 1 else "PCM_24"
    with path.open("wb") as file, SoundFile(file, "w", rate, 1, subtype, format="WAV") as clip:
        clip.software = CLIP_TAG
        clip.write(samples)


def is_own_clip(path: Path) -> bool:
    """Reads the header alone."""
    return Metadata.of(wav_layout(path)).is_own_clip
