"""Searches one recording or all below a folder. Each ends up searched, or named with a reason."""

from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from fiveshot.audio.clock import start_time
from fiveshot.audio.folders import find_audio
from fiveshot.audio.source import OnDisk
from fiveshot.core.devices import use_one_thread
from fiveshot.core.errors import InputError
from fiveshot.core.parallel import each_finished
from fiveshot.core.progress import progress
from fiveshot.survey.clips import is_clip
from fiveshot.survey.findings import Findings, Job
from fiveshot.survey.search import Entry
from fiveshot.survey.store import Store, findings_key
from fiveshot.survey.voice import Voice


@dataclass(frozen=True)
class Archive:
    root: Path
    is_folder: bool
    recordings: list[str]
    """Paths from the root."""
    unreadable: dict[str, str] = field(default_factory=dict)
    """What could be a recording but cannot be read, with the reason."""
    own_clips: int = 0

    @classmethod
    def at(cls, path: Path, clips: Path | None = None) -> "Archive":
        """A folder, or one recording. `clips` is where this search is to put its own."""
        if not path.is_dir():
            if not path.is_file():
                raise InputError(f"{path}: no such audio file or folder")
            return cls(path.parent.resolve(), False, [path.name])
        root, listing = path.resolve(), find_audio(path)
        if clips and root.is_relative_to(clips.resolve()):
            raise InputError(f"{clips}: clips would mix with the recordings; use another folder")
        recordings = [r.as_posix() for r in listing.recordings if not is_clip(root / r)]
        own_clips = len(listing.recordings) - len(recordings)
        if not recordings and not listing.skipped:
            but = " but fiveshot's own clips" if own_clips else ""
            raise InputError(f"{path}: holds no recordings{but}")
        unreadable = {name.as_posix(): reason for name, reason in listing.skipped.items()}
        return cls(root, True, recordings, unreadable, own_clips)

    @property
    def paths(self) -> list[Path]:
        return [self.root / name for name in self.recordings]


def search_archive(
    job: Job,
    archive: Archive,
    store: Store | None,
    voice: Voice,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> list[Entry]:
    """What the store has is not searched again, and each recording goes there as it finishes."""
    entries = {name: Entry(name, problem=reason) for name, reason in archive.unreadable.items()}
    entries |= {name: _recalled(job, archive.root, name, store) for name in archive.recordings}
    for entry in entries.values():
        if entry.problem:
            voice.warn(f"skipped {archive.root / entry.name}: {entry.problem}")
    if archive.own_clips:
        voice.say(f"{archive.own_clips} clips that fiveshot wrote are not searched")
    if archive.is_folder and (done := sum(bool(entry.findings) for entry in entries.values())):
        voice.say(f"{done} of {len(archive.recordings)} recordings are already done")

    waiting = [entry for entry in entries.values() if not (entry.findings or entry.problem)]
    paths = [archive.root / entry.name for entry in waiting]
    if archive.is_folder:
        results = each_finished(partial(_search, job), paths, "Searching", jobs, scheduler)
    else:
        results = ((0, _search_alone(job, path)) for path in paths)
    # Closing stops the workers, wherever Ctrl-C strikes.
    with closing(results):
        for position, result in results:
            entry = waiting[position]
            if isinstance(result, str):
                entries[entry.name] = replace(entry, problem=result)
                voice.warn(f"skipped {paths[position]}: {result}")
                continue
            if store:
                store.keep(entry.key, result)
            is_needed = job.target.judged and not store
            entries[entry.name] = replace(
                entry, findings=result if is_needed else result.without_features
            )
    return [
        replace(entries[name], start=start_time(archive.root / name, job.options.time_pattern))
        for name in sorted(entries, key=Path)
    ]


def _recalled(job: Job, root: Path, name: str, store: Store | None) -> Entry:
    try:
        key = findings_key(job, name, root / name)
    except OSError as error:
        return Entry(name, problem=f"cannot be read: {error.strerror}")
    findings = store.recall(key) if store else None
    return Entry(name, findings and findings.without_features, key=key)


def _search_alone(job: Job, path: Path) -> Findings:
    with progress("Searching", 1) as advance:
        return job.run(OnDisk(path), advance)


def _search(job: Job, path: Path) -> Findings | str:
    """The findings, or why there are none. Whatever one file does, the others are searched."""
    use_one_thread()
    try:
        return job.run(OnDisk(path))
    except InputError as error:
        return str(error).removeprefix(f"{path}: ")
    except OSError as error:
        return f"cannot be read: {error.strerror or error}"
    except Exception as error:
        return f"the search failed with {error!r}"
