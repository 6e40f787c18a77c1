"""The Python interface: shots and audio in, a table of events out."""

from os import PathLike
from pathlib import Path
from typing import Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fiveshot.audio.samples import AudioArray
from fiveshot.audio.source import OnDisk, opened
from fiveshot.core.errors import InputError
from fiveshot.core.intervals import overlaps
from fiveshot.core.model_file import ModelFile
from fiveshot.detection.decoding import DecodingSettings, decode
from fiveshot.detection.examples import Examples, Marked
from fiveshot.detection.scanning import scan
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from fiveshot.methods.catalogue import load_method
from fiveshot.tables.old_marks import Mark, read_marks, shots_by_label

PathOrArray: TypeAlias = str | PathLike[str] | ArrayLike


class Detector:
    """Finds every other occurrence of a marked sound.

    >>> Detector.load().detect("night.wav", shots=[(1.2, 1.4), (3.0, 3.3)])
    """

    def __init__(self, model: ModelFile) -> None:
        self._method, self._model = load_method(model)

    @classmethod
    def load(cls, model: str | PathLike[str] | None = None) -> Self:
        """The bundled detector, or a system that the pipeline trained."""
        return cls(ModelFile.load(Path(model or BUNDLED_MODEL)))

    def detect(
        self,
        audio: PathOrArray,
        shots: PathOrArray,
        *,
        rate: int | None = None,
        channel: int | None = None,
        band_hz: tuple[float, float] | None = None,
        label: str | None = None,
        label_column: str | None = None,
        complete: bool = False,
        threshold: float | None = None,
    ) -> pd.DataFrame:
        """The events, as Audiofilename, Starttime, Endtime, Confidence and, if labelled, Label.

        Args:
            audio: A file, or samples shaped (samples,) or (samples, channels).
            shots: A table of marks, or (start, end) pairs in seconds.
            rate: The sample rate of an array, in Hz.
            channel: The channel to use, counted from 1. By default all are averaged.
            band_hz: The frequencies that pairs of times lie between. A table has its own.
            label: Use only the marks with this label.
            label_column: The table's column of labels, if it is not one of the usual ones.
            complete: Every occurrence up to the last shot is marked; search only after it.
            threshold: The lowest confidence to report, in place of the model's own.
        """
        path = Path(audio) if isinstance(audio, str | PathLike) else None
        if isinstance(shots, str | PathLike):
            marks, origin = read_marks(Path(shots), path, label_column), str(shots)
        else:
            marks, origin = _as_marks(shots, band_hz), "shots"
        labelled = shots_by_label(marks, origin, label=label, complete=complete)
        decoding, tables = DecodingSettings.of(self._model, threshold), []
        source = OnDisk(path, channel) if path else AudioArray(np.asarray(audio), rate, channel)
        with opened(source) as sound:
            for name, given in labelled.items():
                given.check_within(sound.name, sound.seconds, sound.rate)
                marked = Marked(sound, given.marks, unknown=given.unknown, complete=complete)
                target = self._method.learn(Examples((marked,), given.band_hz))
                scores = scan(self._method, target, sound, marked.end * complete)
                events = decode(scores, target.shot_seconds, decoding)
                events = events[~overlaps(np.c_[events.middles, events.middles], given.marks)]
                table = pd.DataFrame(events.times, columns=["Starttime", "Endtime"])
                tables.append(table.assign(Confidence=events.scores, Label=name))
        return pd.concat(tables).sort_values("Starttime", ignore_index=True)


def _as_marks(shots: ArrayLike, band_hz: tuple[float, float] | None) -> list[Mark]:
    if isinstance(shots, pd.DataFrame) and {"Starttime", "Endtime"} <= set(shots.columns):
        shots = shots[["Starttime", "Endtime"]]
    try:
        pairs = np.atleast_2d(np.asarray(shots, dtype=float)).tolist() if np.size(shots) else []
        return [Mark(start, end, band_hz=band_hz) for start, end in pairs]
    except (TypeError, ValueError):
        raise InputError("shots: expected (start, end) pairs in seconds") from None
