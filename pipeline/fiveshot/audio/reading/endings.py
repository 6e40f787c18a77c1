"""Whether a file ends early, in the formats where FFmpeg does not tell."""

import io
import re
import struct
from contextlib import suppress
from typing import BinaryIO

LONGEST_OGG_PAGE_BYTES = 65_307
OGG_LAST_PAGE = 4
LONGEST_MP3_FRAME_BYTES = 1441
ID3V1_BYTES = 128
# The first frame may state the size of them all.
_MP3_HEADER = re.compile(
    rb"\xff.{12,37}(?:(?:Xing|Info)\0\0\0[\3\7\x0b\x0f].{4}|VBRI.{6})(?P<bytes>.{4})", re.DOTALL
)


def ends_early(file: BinaryIO) -> bool:
    end = file.seek(0, io.SEEK_END)
    file.seek(0)
    tests = {b"OggS": _ogg_ends_early, b"caff": _caf_ends_early}
    return tests.get(file.read(4), _mp3_ends_early)(file, end)


def _mp3_ends_early(file: BinaryIO, end: int) -> bool:
    file.seek(0)
    tag, start = file.read(10), 0
    if tag.startswith(b"ID3"):
        start = 10 + sum(byte << 7 * place for place, byte in enumerate(tag[:5:-1]))
    file.seek(start)
    header = _MP3_HEADER.match(file.read(64))
    stated = int.from_bytes(header["bytes"], "big") if header else 0
    # Some encoders count the tag too.
    return stated > end - start + LONGEST_MP3_FRAME_BYTES and abs(stated - end) > ID3V1_BYTES


def _ogg_ends_early(file: BinaryIO, end: int) -> bool:
    file.seek(max(0, end - LONGEST_OGG_PAGE_BYTES))
    _, found, page = file.read().rpartition(b"OggS\0")
    with suppress(IndexError):
        flags, segment_count = page[0], page[21]
        is_whole = len(page) >= 22 + segment_count + sum(page[22:][:segment_count])
        return bool(found) and not (is_whole and flags & OGG_LAST_PAGE)
    return True


def _caf_ends_early(file: BinaryIO, end: int) -> bool:
    position = 8
    while position + 12 <= end:
        file.seek(position)
        (size,) = struct.unpack(">4xq", file.read(12))
        # The last chunk may leave its size open.
        if size <= 0:
            break
        position += 12 + size
    return position > end
