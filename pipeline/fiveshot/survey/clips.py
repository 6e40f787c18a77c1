"""One short sound file for each detection, to check them by ear."""

import re
from pathlib import Path

import pandas as pd
import soundfile

from fiveshot.audio.samples import Audio
from fiveshot.core.outputs import replacing

# A clip has its event's length again on both sides, within these limits.
MARGIN_SECONDS = (0.02, 1.0)


def write_clips(folder: Path, stem: str, audio: Audio, events: pd.DataFrame) -> None:
    labels = events.get("Label", pd.Series("", events.index))
    for start, end, label in zip(events["Starttime"], events["Endtime"], labels, strict=True):
        margin = min(max(end - start, MARGIN_SECONDS[0]), MARGIN_SECONDS[1])
        first = max(0, round((start - margin) * audio.rate))
        last = min(audio.length, round((end + margin) * audio.rate))
        parts = [stem, f"{start:011.4f}s", re.sub(r"\W+", "-", label)[:40]]
        with replacing(folder / f"{'_'.join(filter(None, parts))}.wav") as partial:
            soundfile.write(partial, audio.read(first, last), audio.rate, "PCM_24")
