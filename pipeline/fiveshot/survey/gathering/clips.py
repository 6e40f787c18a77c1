"""Clips as marks. A clip is one example, and the folders that it lies in say of what."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from fiveshot.audio.file import AudioFile
from fiveshot.core.errors import InputError
from fiveshot.survey.clips import MARGIN_SECONDS
from fiveshot.survey.gathering.omissions import Omissions
from fiveshot.tables.mark import Mark
from fiveshot.tables.names import key, legible
from fiveshot.tables.verdicts import Verdict, said_by

# The folders that BirdNET's training sets keep for what is no class.
BACKGROUND_FOLDERS = ("noise", "background", "silence", "other")
_OWN_NAME = re.compile(
    r"(?P<stem>.*)_(?P<start>\d{6,}\.\d{4})s(?:_(?!ch\d+$)(?P<label>.*?))?(?:_ch\d+)?"
)


def clip_marks(
    folder: Path, clips: list[Path], searched: Collection[Path], omissions: Omissions
) -> Iterator[tuple[Path, Mark]]:
    """`clips` are paths from the folder."""
    origins = {(path.parent.name, path.stem) for path in searched}
    for clip in clips:
        own = _OWN_NAME.fullmatch(clip.stem)
        try:
            with AudioFile(folder / clip, salvage=True) as audio:
                span = (0.0, audio.seconds)
                if own or audio.is_own_clip:
                    span = _without_margins(audio.seconds, float(own["start"]) if own else None)
                start, end = (time * audio.expansion for time in span)
        except InputError as error:
            omissions.add("that cannot be read", str(error))
            continue
        # A search files its clips as the recordings are filed, and those folders are no labels.
        is_unsorted = own and (clip.parent.name, own["stem"]) in origins
        label, verdict = _meaning(() if is_unsorted else clip.parent.parts)
        label = label or (own and own["label"]) or ""
        yield folder / clip, Mark(start, end, label, verdict=verdict, place=str(folder / clip))


def _meaning(folders: tuple[str, ...]) -> tuple[str, Verdict]:
    labels, verdict = [], Verdict.YES
    for folder in folders:
        if said := Verdict.NO if key(folder) in BACKGROUND_FOLDERS else said_by(folder):
            verdict = said
        elif negated := re.fullmatch(r"(?i)(?:-|not[ _-])(.+)", folder):
            labels.append(negated[1])
            verdict = Verdict.NO
        else:
            labels.append(folder)
    return legible(labels[0]) if labels else "", verdict


def _without_margins(seconds: float, start_in_recording: float | None) -> tuple[float, float]:
    """A clip has its event's length again on each side, within limits and within its recording."""
    least, most = MARGIN_SECONDS
    margin = min(max(seconds / 3, least), most)
    if start_in_recording is None or start_in_recording >= margin:
        return (margin, seconds - margin) if seconds > 2 * margin else (0, seconds)
    margin = min(max((seconds - start_in_recording) / 2, least), most)
    return start_in_recording, seconds - margin
