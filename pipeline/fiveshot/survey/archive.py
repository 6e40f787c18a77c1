"""Searches every recording below a folder, and remembers finished ones so that a run can resume."""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from fiveshot.challenge.data.layout import AUDIO_SUFFIXES, is_visible
from fiveshot.core.devices import use_one_thread
from fiveshot.core.errors import InputError
from fiveshot.core.outputs import write_text
from fiveshot.core.parallel import each_finished
from fiveshot.survey.job import Job, Outcome, file_identity


@dataclass(frozen=True)
class Archive:
    folder: Path
    clips: Path | None = None
    plots: Path | None = None

    def recordings(self) -> list[Path]:
        """Paths from the folder. Clips from an earlier run are not recordings."""
        if not self.folder.is_dir():
            raise InputError(f"{self.folder}: no such folder")
        if self.clips and self.folder.is_relative_to(self.clips):
            raise InputError(
                f"{self.clips}: clips would mix with the recordings; use another folder"
            )
        found = sorted(
            path.relative_to(self.folder)
            for path in _below(self.folder, set())
            if path.suffix.lower() in AUDIO_SUFFIXES
            and not (self.clips and path.is_relative_to(self.clips))
        )
        if not found:
            raise InputError(f"{self.folder}: holds no {', '.join(AUDIO_SUFFIXES)} files")
        return found


def _below(folder: Path, visited: set[Path]) -> Iterable[Path]:
    """Unlike `rglob`, this follows linked folders, each once."""
    visited.add(folder.resolve())
    for path in filter(is_visible, sorted(folder.iterdir())):
        if not path.is_dir():
            yield path
        elif path.resolve() not in visited:
            yield from _below(path, visited)


class Ledger:
    """One small file for each finished recording, named after all that its events depend on."""

    def __init__(self, folder: Path, job: Job, archive: Archive) -> None:
        self._folder, self._job, self._archive = folder, job, archive

    def _entry(self, recording: Path) -> Path:
        identity = file_identity(self._archive.folder / recording)
        key = repr((self._job.fingerprint, self._archive, recording, identity))
        return self._folder / f"{hashlib.sha256(key.encode()).hexdigest()}.json"

    def recall(self, recording: Path) -> Outcome | None:
        try:
            entry = json.loads(self._entry(recording).read_text(encoding="utf-8"))
        except (OSError, ValueError):
            return None
        return Outcome(pd.DataFrame(entry["events"]), entry["seconds"], entry["is_cut_off"])

    def record(self, recording: Path, outcome: Outcome) -> None:
        entry = vars(outcome) | {"events": outcome.events.to_dict("list")}
        write_text(self._entry(recording), json.dumps(entry))


def _search(job: Job, archive: Archive, recording: Path) -> Outcome | InputError:
    use_one_thread()
    clips = archive.clips and archive.clips / recording.parent
    plot = archive.plots and archive.plots / f"{recording}.png"
    path = archive.folder / recording
    try:
        return job.run(path, recording.as_posix(), clips, plot)
    except InputError as error:
        return error
    except PermissionError as error:
        return InputError(str(error))


def search_archive(
    job: Job,
    archive: Archive,
    recordings: list[Path],
    ledger: Ledger,
    report: Callable[[str], None],
    jobs: int | None = None,
    scheduler: str | None = None,
) -> dict[Path, Outcome | InputError]:
    """Each recording's outcome, or the reason that it was skipped."""
    outcomes: dict[Path, Outcome | InputError] = {
        recording: outcome for recording in recordings if (outcome := ledger.recall(recording))
    }
    if outcomes:
        report(f"{len(outcomes)} of {len(recordings)} recordings are already done")
    waiting = [recording for recording in recordings if recording not in outcomes]
    if waiting:
        # Bad shots are one error now, not one for every recording.
        job.finder()
    work = partial(_search, job, archive)
    for position, result in each_finished(work, waiting, "Searching", jobs, scheduler):
        outcomes[waiting[position]] = result
        if isinstance(result, InputError):
            report(f"skipped {result}")
        else:
            ledger.record(waiting[position], result)
    return {recording: outcomes[recording] for recording in recordings}
