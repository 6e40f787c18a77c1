"""Uncompressed audio and FLAC, which libsndfile reads exactly and quickly from any sample."""

import io
import os
import re
import struct
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import numpy as np
from soundfile import LibsndfileError, SoundFile

from fiveshot.audio.reading.frames import Frames
from fiveshot.audio.reading.riff import WavLayout, is_audio
from fiveshot.core.arrays import Floats

OPENINGS = (b"RIFF", b"RIFX", b"RF64", b"riff", b"FORM", b"caff", b".snd", b"NIST", b"fLaC")
EXTENSIBLE_FORMAT = 0xFFFE
# By a WAV's format code, and the bytes of a sample.
WAV_SUBTYPES = {
    (1, 1): "PCM_U8",
    (1, 2): "PCM_16",
    (1, 3): "PCM_24",
    (1, 4): "PCM_32",
    (3, 4): "FLOAT",
    (3, 8): "DOUBLE",
    (6, 1): "ALAW",
    (7, 1): "ULAW",
}
SAMPLE_BYTES = {subtype: size for (_, size), subtype in WAV_SUBTYPES.items()} | {"PCM_S8": 1}
# libsndfile shortens a cut-off AIFF, W64 or AU without an error, and tells only its log.
_SIZES_IN_LOG = re.compile(r"(?:SSND|riff|data|Data Size) *: (\d+) \(should be (\d+)\)")
LONGEST_HEADER_BYTES = 128


class ExactFrames(Frames):
    def __init__(self, file: SoundFile, is_cut_off: bool) -> None:
        self._file, self.is_cut_off = file, is_cut_off
        self.rate, self.length, self.channels = file.samplerate, file.frames, file.channels

    def read(self, start: int, stop: int) -> Floats:
        with suppress(LibsndfileError):
            self._file.seek(start)
            return self._file.read(stop - start, dtype="float32", always_2d=True)
        return np.empty((0, self.channels), np.float32)


def open_exact(path: Path, layout: WavLayout | None, resources: ExitStack) -> Frames | None:
    """None if the file has to be decoded from its start instead."""
    with suppress(LibsndfileError):
        if layout and (encoding := _wav_encoding(layout)):
            return _open_wav(path, layout, encoding, resources)
        with path.open("rb") as raw:
            if layout or raw.read(4) not in OPENINGS:
                return None
        file = resources.enter_context(open_by_content(path))
        if file.subtype not in SAMPLE_BYTES:
            return None
        if file.format in ("AIFF", "CAF") and (whole := _open_unfinished(path, file, resources)):
            return whole
        if file.frames:
            sizes = _SIZES_IN_LOG.findall(file.extra_info)
            missing = max((int(stated) - int(real) for stated, real in sizes), default=0)
            frames = ExactFrames(file, is_cut_off=missing > LONGEST_HEADER_BYTES)
            # A FLAC may state no length, or one that it does not reach.
            return frames if len(frames.read(frames.length - 1, frames.length)) else None
    return None


def open_by_content(path: Path) -> SoundFile:
    """Given a name, soundfile would go by its extension, and fail on one that is not UTF-8."""
    return SoundFile(os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0)))


def _wav_encoding(layout: WavLayout) -> dict[str, Any] | None:
    header = layout.chunks.get(b"fmt ", b"").ljust(26, b"\0")
    code, channels, rate, bits = struct.unpack_from("<HHI6xH", header)
    if code == EXTENSIBLE_FORMAT:
        code = int.from_bytes(header[24:26], "little")
    subtype = WAV_SUBTYPES.get((code, -(-bits // 8)))
    if not (subtype and channels and 0 < rate < 2**31):
        return None
    return {"samplerate": rate, "channels": channels, "subtype": subtype, "endian": "LITTLE"}


def _open_wav(
    path: Path, layout: WavLayout, encoding: dict[str, Any], resources: ExitStack
) -> Frames:
    if layout.size == layout.stated_size:
        with suppress(LibsndfileError):
            return ExactFrames(resources.enter_context(open_by_content(path)), is_cut_off=False)
    samples = resources.enter_context(_Stretch(path, layout.offset, layout.size))
    file = resources.enter_context(SoundFile(samples, format="RAW", **encoding))
    return ExactFrames(file, layout.is_cut_off)


def _open_unfinished(path: Path, header: SoundFile, resources: ExitStack) -> Frames | None:
    """An AIFF or CAF file, if its audio goes on after its stated end."""
    # Having read the header, libsndfile leaves its descriptor at the first sample.
    offset, end = os.lseek(header.name, 0, os.SEEK_CUR), path.stat().st_size
    stated_end = offset + header.frames * header.channels * SAMPLE_BYTES[header.subtype]
    with path.open("rb") as raw:
        if header.format == "AIFF":
            stated_end = max(stated_end, 8 + int.from_bytes(raw.read(8)[4:], "big"))
        if not is_audio(raw, stated_end, end):
            return None
    samples = resources.enter_context(_Stretch(path, offset, end - offset))
    endian = "LITTLE" if header.endian == "LITTLE" else "BIG"
    encoding = (header.samplerate, header.channels, header.subtype, endian, "RAW")
    return ExactFrames(resources.enter_context(SoundFile(samples, "r", *encoding)), is_cut_off=True)


class _Stretch(io.FileIO):
    """Part of a file as though it were the whole, so that libsndfile never sees a wrong header."""

    def __init__(self, path: Path, offset: int, size: int) -> None:
        super().__init__(path)
        self._offset, self._size = offset, size
        self.seek(0)

    def seek(self, position: int, whence: int = io.SEEK_SET, /) -> int:
        origin = {io.SEEK_SET: 0, io.SEEK_CUR: self.tell(), io.SEEK_END: self._size}[whence]
        return super().seek(self._offset + origin + position) - self._offset

    def tell(self) -> int:
        return super().tell() - self._offset
