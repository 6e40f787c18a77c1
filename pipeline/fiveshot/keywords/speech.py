"""Reads speech with word times: the Spoken Wikipedia Corpora, or recordings with word tables."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from fiveshot.audio.file import AudioFile
from fiveshot.audio.samples import Audio
from fiveshot.challenge.data.layout import AUDIO_SUFFIXES, find_recordings
from fiveshot.core.arrays import Floats
from fiveshot.core.errors import InputError
from fiveshot.tables.plain import read_table

SWC_FILE = "aligned.swc"
WORD_COLUMNS = ["start", "end", "word"]


@dataclass(frozen=True, eq=False)
class Reading:
    """One reader's recording, in parts that each start at an offset in seconds."""

    name: str
    reader: str
    parts: list[tuple[Path, float]]
    words: pd.DataFrame

    @property
    def has_audio(self) -> bool:
        return bool(self.parts) and all(path.is_file() for path, _ in self.parts)

    @contextmanager
    def audio(self, rate: int) -> Iterator[Audio]:
        with ExitStack() as stack:
            files = [stack.enter_context(AudioFile(path, salvage=True)) for path, _ in self.parts]
            starts = [round(offset * rate) for _, offset in self.parts]
            yield _Joined([file.resampled(rate) for file in files], starts)


class _Joined(Audio):
    def __init__(self, parts: list[Audio], starts: list[int]) -> None:
        self._parts = list(zip(parts, starts, strict=True))
        self.name, self.rate = parts[0].name, parts[0].rate
        self.length = max(start + part.length for part, start in self._parts)

    def _read_inside(self, start: int, stop: int) -> Floats:
        return np.sum([part.read(start - at, stop - at) for part, at in self._parts], axis=0)


def read_corpus(folder: Path) -> list[Reading]:
    if articles := sorted(folder.glob(f"*/{SWC_FILE}")):
        return [read_swc(path) for path in articles]
    return [_read_word_table(r.key, r.stem, r.audio, r.table) for r in find_recordings(folder)]


def read_swc(path: Path) -> Reading:
    """An article's aligned words. Their times run on across its audio files."""
    try:
        article = ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        raise InputError(f"{path}: not well-formed XML ({error})") from None
    properties = [(prop.get("key"), prop.attrib) for prop in article.iterfind("meta/prop")]
    readers = [prop["value"] for key, prop in properties if key == "reader.name"]
    offsets = {
        prop.get("group", "audio1"): float(prop["value"])
        for key, prop in properties
        if key == "DC.source.audio.offset"
    } or {"audio1": 0.0}

    def audio_of(group: str) -> Path:
        stems = [group, "audio"] if len(offsets) == 1 else [group]
        names = [path.with_name(stem + suffix) for stem in stems for suffix in AUDIO_SUFFIXES]
        return next(filter(Path.is_file, names), path.with_name(f"{group}.ogg"))

    words = [
        (int(n.attrib["start"]) / 1000, int(n.attrib["end"]) / 1000, n.get("pronunciation", ""))
        for n in article.iter("n")
        if "start" in n.attrib and "end" in n.attrib
    ]
    parts = [(audio_of(group), offset) for group, offset in offsets.items()]
    return Reading(path.parent.name, (readers or [path.parent.name])[0], parts, _as_words(words))


def _read_word_table(name: str, stem: str, audio: Path, path: Path) -> Reading:
    table = read_table(path)
    column = table.column("Label", "Word")
    if column is None:
        raise InputError(f"{path}: no Label column; it has {', '.join(table.header)}")
    words = [(*row.interval(table.start, table.end), row.text(column)) for row in table.rows]
    return Reading(name, re.split(r"[-_]", stem)[0], [(audio, 0.0)], _as_words(words))


def _as_words(rows: list[tuple[float, float, str]]) -> pd.DataFrame:
    spoken = sorted((start, end, word.casefold()) for start, end, word in rows if word)
    return pd.DataFrame(spoken, columns=WORD_COLUMNS)
