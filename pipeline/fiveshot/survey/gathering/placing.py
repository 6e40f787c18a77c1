"""Finds the recording that each row of a table is about."""

from collections.abc import Iterator
from pathlib import Path

from fiveshot.core.errors import InputError
from fiveshot.survey.gathering.omissions import Omissions
from fiveshot.tables.mark import Mark
from fiveshot.tables.marks import Marks
from fiveshot.tables.names import key, sound_stem
from fiveshot.tables.recordings import Recordings


def homes(
    table: Marks, recordings: Recordings, default: Path | None, omissions: Omissions
) -> dict[str, Path]:
    """By the table's names. Under "" is `default` or else its namesake, if it names none."""
    names = table.recordings
    found = recordings.named(names, table.path, table.origin)
    if names <= {""}:
        if home := default or (table.path and recordings.namesake(table.path)):
            found[""] = home
    elif len(names) == 1 and not found and (home := _challenge_recording(table, recordings)):
        (name,) = names
        found[name] = home
        if key(Path(name).stem) != key(home.stem):
            omissions.notices.append(
                f"{table.origin}: its rows name {name}, but are taken to be of {home.name}"
            )
    return found


def placed(
    table: Marks, found: dict[str, Path], omissions: Omissions, advice: str
) -> Iterator[tuple[Path, Mark]]:
    """Each row that has a home. `advice` ends the warning about those that have none."""
    for mark in table.marks:
        if mark.recording in found:
            yield found[mark.recording], mark
        elif mark.recording:
            omissions.add("of other recordings", f"{mark.place}: is of {mark.recording}, {advice}")
        elif table.path:
            cause = "has no column of file names, and is not named after a recording"
            omissions.add("of no known recording", f"{table.origin}: {cause}")
        else:
            raise InputError(f"{table.origin}: add an Audiofilename column, to say where each is")


def _challenge_recording(table: Marks, recordings: Recordings) -> Path | None:
    """The challenge's tables belong to the recording with their stem, whatever their rows say."""
    if not (table.is_challenge_table and table.path):
        return None
    if table.path.with_name(sound_stem(Path(table.marks[0].recording).name) + ".wav").exists():
        return None
    home = recordings.namesake(table.path)
    return home if home and key(home.stem) == key(table.path.stem) else None
