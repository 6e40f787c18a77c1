"""Whether a file ends early, in the formats where FFmpeg does not tell."""

import io
import struct
from contextlib import suppress
from typing import BinaryIO

LONGEST_OGG_PAGE_BYTES = 65_307
OGG_LAST_PAGE = 4


def ends_early(file: BinaryIO) -> bool:
    end = file.seek(0, io.SEEK_END)
    file.seek(0)
    test = {b"OggS": _ogg_ends_early, b"caff": _caf_ends_early}.get(file.read(4))
    return test is not None and test(file, end)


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
