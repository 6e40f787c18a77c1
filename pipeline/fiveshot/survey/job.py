"""The work for one recording. It is plain data, so that a thread or a cluster worker can run it."""

import hashlib
import threading
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from fiveshot.audio.file import AudioFile
from fiveshot.core.model_file import ModelFile
from fiveshot.core.outputs import replacing
from fiveshot.core.progress import Advance, ignore
from fiveshot.detection.findings import as_table
from fiveshot.detection.shots import Shots
from fiveshot.detector import Detector, Finder
from fiveshot.survey.clips import write_clips

_learning = threading.Lock()


@dataclass(frozen=True)
class Outcome:
    events: pd.DataFrame
    seconds: float
    is_cut_off: bool


def file_identity(path: Path) -> str:
    """Changes when the file does, and costs nothing for hours of audio."""
    status = path.stat()
    return f"{path.resolve()} {status.st_size} {status.st_mtime_ns}"


@dataclass(frozen=True, eq=False)
class Job:
    model: ModelFile = field(repr=False)
    source: Path
    shots: dict[str, Shots]
    channel: int | None = None
    threshold: float | None = None

    @cached_property
    def fingerprint(self) -> str:
        """Everything that the events depend on, apart from the recording searched."""
        shots = [
            (label, s.marks.tolist(), s.unknown.tolist(), s.complete, s.band_hz)
            for label, s in self.shots.items()
        ]
        settings = (version("fiveshot"), self.model.digest, self.channel, self.threshold)
        return hashlib.sha256(
            repr((file_identity(self.source), shots, settings)).encode()
        ).hexdigest()

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Job) and other.fingerprint == self.fingerprint

    def finder(self) -> Finder:
        """For recordings other than the shots' own. It is learnt once in each process."""
        with _learning:
            return _learnt(self)

    def run(
        self,
        path: Path,
        name: str,
        clips: Path | None = None,
        plot: Path | None = None,
        on_share: Advance = ignore,
    ) -> Outcome:
        with AudioFile(path, self.channel, salvage=True) as audio:
            if path.samefile(self.source):
                with Detector(self.model).learn(audio, self.shots, self.threshold) as finder:
                    findings = finder.find(None, on_share)
            else:
                finder = self.finder()
                findings = finder.find(audio, on_share)
            events = as_table(findings, name, self.channel)
            if clips:
                write_clips(clips, path.stem, audio, events)
            if plot:
                # Loading matplotlib takes longer than searching a short recording.
                from fiveshot.survey.overview import draw_overview

                with replacing(plot) as partial:
                    draw_overview(audio, findings, finder.decoding.threshold).savefig(partial)
            return Outcome(events, audio.seconds, audio.is_cut_off)


@lru_cache(maxsize=2)
def _learnt(job: Job) -> Finder:
    with (
        AudioFile(job.source, job.channel, salvage=True) as audio,
        Detector(job.model).learn(audio, job.shots, job.threshold) as finder,
    ):
        return finder
