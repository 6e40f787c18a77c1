"""The Python interface: shots and audio in, a table of events out."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fiveshot.audio.file import AudioFile
from fiveshot.audio.samples import Audio, AudioArray
from fiveshot.core.errors import InputError
from fiveshot.core.model_file import ModelFile
from fiveshot.core.progress import Advance, ignore
from fiveshot.detection.decoding import DecodingSettings, decode, without_shots
from fiveshot.detection.findings import PUBLIC_COLUMNS, Finding, as_table, cut_off_notice
from fiveshot.detection.scanner import Scanner, Search
from fiveshot.detection.shots import Shots
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from fiveshot.tables.marks import Mark, read_marks, shots_by_label

PathOrArray: TypeAlias = str | PathLike[str] | ArrayLike


@dataclass(frozen=True)
class Finder:
    """A detector that has learnt one or more labelled sounds."""

    searches: dict[str, Search]
    decoding: DecodingSettings

    def find(self, other: Audio | None = None, on_share: Advance = ignore) -> list[Finding]:
        """In the shots' own recording, the shots apart, or else in the whole of `other`."""
        findings = []
        for label, search in self.searches.items():
            scores = search.scores(other, on_share)
            events, shots = decode(scores, search.shots, self.decoding), search.shots
            if other is None:
                events = without_shots(events, shots)
            marks = shots.marks if other is None else shots.marks[:0]
            band = shots.band_hz or (0, (other or search.audio).rate / 2)
            findings.append(Finding(label, marks, scores, events, band))
        return findings


class Detector:
    """Finds every other occurrence of a marked sound.

    >>> Detector.load().detect("night.wav", shots=[(1.2, 1.4), (3.0, 3.3)])
    """

    def __init__(self, model: ModelFile) -> None:
        self._scanner = Scanner(model)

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
        with ExitStack() as stack:
            if path:
                sound: Audio = stack.enter_context(file := AudioFile(path, channel, salvage=True))
                if file.is_cut_off:
                    warnings.warn(cut_off_notice(path, file.seconds), stacklevel=2)
            else:
                sound = AudioArray(np.asarray(audio), rate, channel)
            findings = stack.enter_context(self.learn(sound, labelled, threshold)).find()
        return as_table(findings, path.name if path else "", channel).filter(PUBLIC_COLUMNS)

    @contextmanager
    def learn(
        self, audio: Audio, shots: dict[str, Shots], threshold: float | None = None
    ) -> Iterator[Finder]:
        decoding = DecodingSettings.of(self._scanner.model, threshold)
        with ExitStack() as stack:
            searches = {
                label: stack.enter_context(self._scanner.learn(audio, marked))
                for label, marked in shots.items()
            }
            yield Finder(searches, decoding)


def _as_marks(shots: ArrayLike, band_hz: tuple[float, float] | None) -> list[Mark]:
    if isinstance(shots, pd.DataFrame) and {"Starttime", "Endtime"} <= set(shots.columns):
        shots = shots[["Starttime", "Endtime"]]
    try:
        pairs = np.atleast_2d(np.asarray(shots, dtype=float)).tolist() if np.size(shots) else []
        return [Mark(start, end, band_hz=band_hz) for start, end in pairs]
    except (TypeError, ValueError):
        raise InputError("shots: expected (start, end) pairs in seconds") from None
