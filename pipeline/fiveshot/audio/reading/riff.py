"""The layout of a WAV file, with its audio's true size: recorders often state a wrong one."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

SIZE_LIMIT = 2**32
# What programs that write to a pipe state, for want of the real size.
PLACEHOLDER_SIZES = (range(2**31 - 4200, 2**31 + 1), range(SIZE_LIMIT - 4200, SIZE_LIMIT))
# Up to a disk sector of anything may follow the audio without being more of it.
LONGEST_LITTER_BYTES = 4096
LONGEST_CHUNK_BYTES = 2**20
MOST_CHUNKS = 1000
_CHUNK_NAME = re.compile(rb"(?!RIFF)[A-Za-z_][\w ]{3}")
_CLOSING_CHUNK = re.compile(rb"guan|wamd|LIST|bext|iXML|cue |id3 |ID3 ")
TAG = re.compile(rb"ID3[\2-\4]\0|APETAGEX")


@dataclass(frozen=True)
class WavLayout:
    chunks: dict[bytes, bytes]
    """All but the audio. The entries of a LIST INFO stand under their own names."""
    offset: int
    size: int
    """The bytes of audio that are really there."""
    stated_size: int
    is_cut_off: bool = False
    """The file ends before the stated audio does."""
    is_unfinished: bool = False
    """The audio goes on after its stated end."""


def wav_layout(path: Path) -> WavLayout | None:
    """None for any other kind of file."""
    with path.open("rb") as file:
        opening, end = file.read(12), path.stat().st_size
        if opening[:4] not in (b"RIFF", b"RF64", b"BW64") or opening[8:] != b"WAVE":
            return None
        chunks: dict[bytes, bytes] = {}
        for name, offset, stated in _walk(file, 12, end):
            if name != b"data":
                _keep(chunks, file, name, offset, stated)
                continue
            if stated == SIZE_LIMIT - 1 and b"ds64" in chunks:
                stated = int.from_bytes(chunks[b"ds64"][8:16], "little")
            size = _true_size(file, offset, stated, end)
            for entry in _walk(file, offset + size, end):
                _keep(chunks, file, *entry)
            is_known = (size - stated) % SIZE_LIMIT != 0 and not _is_placeholder(stated)
            # Some recorders count the header as audio.
            is_cut_off = is_known and stated > max(end, size + 1)
            if is_unfinished := is_known and stated < size:
                size = _without_padding(file, offset, size, chunks.get(b"fmt ", b""))
            return WavLayout(chunks, offset, size, stated, is_cut_off, is_unfinished)
    return None


def _is_placeholder(size: int) -> bool:
    return any(size in sizes for sizes in PLACEHOLDER_SIZES)


def _walk(file: BinaryIO, position: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    """Each chunk's name, and its content's offset and stated size."""
    for _ in range(MOST_CHUNKS):
        file.seek(position)
        header = file.read(9)
        # An odd size should be followed by a zero, but not every writer knows.
        padding = int(header[:1] == b"\0")
        if position + padding + 8 > end or not _CHUNK_NAME.match(header, padding):
            return
        name, size = struct.unpack_from("<4sI", header, padding)
        yield name, position + padding + 8, size
        position += padding + 8 + size


def _keep(chunks: dict[bytes, bytes], file: BinaryIO, name: bytes, offset: int, size: int) -> None:
    file.seek(offset)
    content = file.read(min(size, LONGEST_CHUNK_BYTES))
    if name != b"LIST":
        chunks[name] = content
    elif content.startswith(b"INFO"):
        for entry, start, length in _walk(file, offset + 4, offset + len(content)):
            chunks[entry] = content[start - offset :][:length]


def _true_size(file: BinaryIO, offset: int, stated: int, end: int) -> int:
    # Past 4 GiB the stated size has wrapped around.
    wrapped = stated + max(0, end - offset - stated) // SIZE_LIMIT * SIZE_LIMIT
    for size in (stated, wrapped):
        if size and offset + size <= end and not is_audio(file, offset + size, end):
            return size
    return _closing_chunks_start(file, offset, end) - offset


def is_audio(file: BinaryIO, position: int, end: int) -> bool:
    """Whether what stands from here on is sound, and not chunks, tags or padding."""
    if end - position <= LONGEST_LITTER_BYTES:
        return False
    for name, offset, size in _walk(file, position, end):
        # Loud samples can spell a name, but hardly a size that fits as well.
        if offset + size <= end + 1 and (size < 2**24 or name.lower() in (b"junk", b"pad ")):
            return False
        break
    file.seek(position)
    if TAG.search(file.read(9)):
        return False
    file.seek(position)
    while block := file.read(LONGEST_CHUNK_BYTES):
        if block.strip(b"\0") and block.strip(b"\xff"):
            return True
    return False


def _without_padding(file: BinaryIO, offset: int, size: int, form: bytes) -> int:
    """Some recorders reserve a file's room first. What they never filled is no effort."""
    kept, filled = size, b""
    while kept and not filled:
        first = max(0, kept - LONGEST_CHUNK_BYTES)
        file.seek(offset + first)
        filled = file.read(kept - first).rstrip(b"\0")
        kept = first + len(filled)
    frame_bytes = max(1, int.from_bytes(form[12:14], "little"))
    return kept + -kept % frame_bytes if size - kept > LONGEST_LITTER_BYTES else size


def _closing_chunks_start(file: BinaryIO, offset: int, end: int) -> int:
    """Where the chunks that end the file begin, so that they are not played as sound."""
    first = max(offset, end - LONGEST_CHUNK_BYTES)
    file.seek(first)
    for match in _CLOSING_CHUNK.finditer(file.read()):
        chain = list(_walk(file, first + match.start(), end))
        if chain and 0 <= end - sum(chain[-1][1:]) <= 1:
            return first + match.start()
    return end
