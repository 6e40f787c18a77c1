"""Every mark that was given, each with the sound that it lies in."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from fiveshot.audio.folders import find_audio
from fiveshot.audio.samples import Audio
from fiveshot.audio.source import OnDisk, Source
from fiveshot.core.errors import InputError
from fiveshot.survey.gathering.checks import Shot
from fiveshot.survey.gathering.clips import clip_marks
from fiveshot.survey.gathering.omissions import Omissions
from fiveshot.survey.gathering.options import ShotOptions
from fiveshot.survey.gathering.placing import homes, placed
from fiveshot.survey.gathering.sources import ShotSources, each_source, read_folder, read_table
from fiveshot.tables.layout import Role
from fiveshot.tables.mark import Mark
from fiveshot.tables.marks import Marks
from fiveshot.tables.names import is_sound_file, key, stem_keys
from fiveshot.tables.raven import is_named_by_raven
from fiveshot.tables.recordings import Recordings, absolute


@dataclass
class Collected:
    origin: str = ""
    shots: list[Shot] = field(default_factory=list)
    tables: list[Path] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)


def collect(
    audio: Path | Audio,
    shots: ShotSources,
    folder: Path | None,
    options: ShotOptions,
    omissions: Omissions,
) -> Collected:
    collector = _Collector(audio, folder, options, omissions)
    sources = list(each_source(shots))
    for number, source in enumerate(sources, 1):
        if isinstance(source, Path) and source.is_dir():
            collector.add_folder(source)
        elif isinstance(source, Path) and is_sound_file(source.name):
            collector.add_clips(source.parent, [Path(source.name)])
        else:
            if not isinstance(source, Marks):
                name = f"DataFrame {number}" if sources[1:] else "the DataFrame"
                source = read_table(source, options, collector.stems, name)
            collector.add_table(source, is_alone=len(sources) == 1)
    origins = (str(source) if isinstance(source, Path) else "shots" for source in sources)
    return replace(collector.collected, origin=", ".join(dict.fromkeys(origins)))


class _Collector:
    def __init__(
        self, audio: Path | Audio, folder: Path | None, options: ShotOptions, omissions: Omissions
    ) -> None:
        self.collected = Collected()
        self._audio, self._options, self._omissions = audio, options, omissions
        self._own: Path | None = None
        self._roots = [folder] if folder else []
        if isinstance(audio, Audio):
            self._own = absolute(Path(audio.name))
        elif audio.is_dir():
            self._roots.insert(0, audio)
        elif audio.is_file():
            self._own = absolute(audio)
        else:
            raise InputError(f"{audio}: no such audio file or folder")
        self._spelt: dict[Path, Path] = {}
        """Each known recording's absolute path, and its path as the person would write it."""
        for root in self._roots:
            self._know(root, find_audio(root).recordings)
        if self._own and isinstance(audio, Path):
            self._spelt[self._own] = audio
        self._index()

    def _know(self, root: Path, recordings: list[Path]) -> None:
        for recording in recordings:
            self._spelt.setdefault(absolute(root / recording), root / recording)

    def _index(self) -> None:
        known = [*self._spelt, *filter(None, [self._own])]
        self.stems = stem_keys(known)
        self._recordings = Recordings(known, [*map(absolute, self._roots)], self._own)

    def add_folder(self, folder: Path) -> None:
        listing = find_audio(folder)
        stems = self.stems | stem_keys(listing.recordings)
        if tables := read_folder(folder, self._options, self._omissions, stems):
            self._know(folder, listing.recordings)
            self._index()
            for table in tables:
                self._add_rows(table, None)
        elif not listing.recordings or any(folder.samefile(root) for root in self._roots):
            cause = "".join(f"; {notice}" for notice in self._omissions.notices[-1:])
            raise InputError(f"{folder}: holds no tables of shots, and no clips{cause}")
        else:
            for path, reason in listing.skipped.items():
                self._omissions.add("that cannot be read", f"{folder / path}: {reason}")
            self.add_clips(folder, listing.recordings)

    def add_clips(self, folder: Path, clips: list[Path]) -> None:
        if any(absolute(folder / clip) == self._own for clip in clips):
            raise InputError(f"{folder}: holds no tables, and {self._audio} is no clip of itself")
        for path, mark in clip_marks(folder, clips, self._spelt, self._omissions):
            self.collected.shots.append(Shot(OnDisk(path), self._with_band(mark)))

    def add_table(self, table: Marks, is_alone: bool) -> None:
        """Without file names, a table is of the one recording, or else of its namesake."""
        default = self._own or (next(iter(self._spelt)) if len(self._spelt) == 1 else None)
        names = table.recordings
        if isinstance(self._audio, Audio) and len(names) == 1 and not self._roots:
            # An array has no name to hold against the table's.
            table = replace(table, marks=[replace(mark, recording="") for mark in table.marks])
        elif names == {""} and table.path and Role.FILE not in self._options.columns:
            default = self._namesake(table.path, is_alone) or default
        self._add_rows(table, default)

    def _namesake(self, table: Path, is_alone: bool) -> Path | None:
        """Raven names a table after its recording. A person may name one after anything."""
        if not (self._own and is_alone):
            return self._recordings.namesake(table)
        beside = [absolute(path) for path in table.parent.iterdir() if is_sound_file(path.name)]
        known = self._recordings.namesake(table)
        other = known or Recordings(beside).namesake(table)
        if not other or key(other.stem) == key(self._own.stem):
            return None
        if not is_named_by_raven(table):
            self._omissions.notices.append(
                f"{table}: is named after {other.name}, but is taken to be of {self._own.name}"
            )
            return None
        if not known:
            raise InputError(f"{table}: is of {other.name}, {self._advice}")
        return known

    def _add_rows(self, table: Marks, default: Path | None) -> None:
        collected, omissions = self.collected, self._omissions
        collected.tables += filter(None, [table.path])
        collected.columns += [name for name in table.columns if name not in collected.columns]
        found = homes(table, self._recordings, default, omissions)
        for path, mark in placed(table, found, omissions, self._advice):
            if not mark.has_times:
                omissions.add("without times")
            elif mark.verdict is None:
                omissions.add("without a verdict")
            else:
                shot = Shot(self._source(path, mark), self._with_band(mark), table.origin)
                collected.shots.append(shot)

    @property
    def _advice(self) -> str:
        if self._roots:
            return f"which is not in {' or '.join(map(str, self._roots))}"
        name = self._audio.name if isinstance(self._audio, Audio) else self._audio
        return (
            f"not of {name} (give --in FOLDER to find it, or --column file=none if it was renamed)"
        )

    def _source(self, path: Path, mark: Mark) -> Source:
        if isinstance(self._audio, Audio) and path == self._own:
            return self._audio
        return OnDisk(self._spelt[path], self._options.channel or mark.channel)

    def _with_band(self, mark: Mark) -> Mark:
        band = self._options.band_hz
        return replace(mark, band_hz=band, band_may_be_khz=False) if band else mark
