"""Audio files of any length, including those that a recorder never finished."""

import io
import re
import struct
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, Self

import numpy as np
from soundfile import LibsndfileError, SoundFile

from fiveshot.audio.clips import is_own_clip
from fiveshot.audio.samples import Audio, checked_channel, mono
from fiveshot.core.arrays import Floats
from fiveshot.core.errors import InputError

# libsndfile's seeks in these can land on the wrong samples, so they are decoded in one pass.
INEXACT_SEEKING = ("OGG", "MP3")
DECODE_SAMPLES = 4096
UNKNOWN_SIZE = 2**32 - 1
# Tags and padding may follow a WAV's audio, but not this much of them.
LONGEST_TRAILER_BYTES = 2**16
# libsndfile shortens a cut-off WAV, RF64 or OGG without an error, and tells only its log.
_CUT_OFF_IN_LOG = re.compile(
    rf"data : (?!{UNKNOWN_SIZE})\d+ \(should be|Calculated frame count|lacks an end-of-stream"
)


class AudioFile(Audio):
    """An open audio file. `channel` counts from 1; without it the channels are averaged.

    A file that is cut off is an error, unless `salvage` asks for as much of it as there is.
    """

    def __init__(self, path: Path, channel: int | None = None, *, salvage: bool = False) -> None:
        self.name, self._path, self._resources = str(path), path, ExitStack()
        if not path.is_file():
            raise InputError(f"{path}: no such audio file")
        with ExitStack() as on_failure:
            on_failure.push(self._resources)
            self._open(channel)
            if self.length == 0:
                raise InputError(f"{path}: holds no audio")
            if self.is_cut_off and not salvage:
                raise InputError(
                    f"{path}: the file is cut off; its audio ends at {self.seconds:g} s"
                )
            on_failure.pop_all()
        self.channels: int = self._file.channels
        self.is_own_clip, self.recorded_seconds = is_own_clip(path), self.seconds
        cut_off = f"{path}: the file is cut off; its audio ends at {self.seconds:g} s"
        self.notices = [cut_off] if self.is_cut_off else []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._resources.close()

    def _open(self, channel: int | None) -> None:
        stale_size = _stale_size_position(self._path)
        source = (
            self._resources.enter_context(_Unsized(self._path, stale_size)) if stale_size else None
        )
        try:
            self._file = self._resources.enter_context(SoundFile(source or self._path))
        except LibsndfileError as error:
            cause = error.error_string if self._path.stat().st_size else "it is empty"
            raise InputError(f"{self.name}: not readable as audio: {cause}") from None
        self.rate, self.length = self._file.samplerate, self._file.frames
        self._channel = checked_channel(self.name, channel, self._file.channels)
        self.is_cut_off = bool(stale_size or _CUT_OFF_IN_LOG.search(self._file.extra_info))
        self._seeks = self._file.format not in INEXACT_SEEKING
        if self._file.format == "MP3" or (self._seeks and not self._reaches_its_end()):
            stated, self._seeks = self.length, False
            self.length = self._decoded.seek(0, io.SEEK_END) // np.float32().nbytes
            # An MP3's stated length may be an estimate.
            self.is_cut_off = self.length < stated * (0.99 if self._file.format == "MP3" else 1)

    def _reaches_its_end(self) -> bool:
        with suppress(LibsndfileError):
            self._file.seek(max(0, self.length - 1))
            return len(self._file.read(1)) == 1
        return False

    @cached_property
    def _decoded(self) -> IO[bytes]:
        """All that can be decoded, as raw samples in a temporary file."""
        raw = self._resources.enter_context(TemporaryFile())  # noqa: SIM115
        with _ForwardOnly(self._path) as file, suppress(LibsndfileError):
            while len(block := file.read(DECODE_SAMPLES, dtype="float32", always_2d=True)):
                raw.write(mono(block, self._channel).tobytes())
        return raw

    def _read_inside(self, start: int, stop: int) -> Floats:
        samples = np.empty(0, np.float32)
        if self._seeks:
            with suppress(LibsndfileError):
                self._file.seek(start)
                block = self._file.read(stop - start, dtype="float32", always_2d=True)
                samples = mono(block, self._channel)
        else:
            self._decoded.seek(start * samples.itemsize)
            samples = np.frombuffer(
                self._decoded.read((stop - start) * samples.itemsize), np.float32
            )
        if len(samples) < stop - start:
            raise InputError(f"{self.name}: the audio is damaged after {start / self.rate:.1f} s")
        return samples


class _ForwardOnly(SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        # Otherwise soundfile seeks after every read.
        return False


def _stale_size_position(path: Path) -> int | None:
    """Where a WAV states its audio's size, if the recorder died before it could correct that."""
    with path.open("rb") as file:
        header, file_size = file.read(12), path.stat().st_size
        if header[:4] + header[8:] != b"RIFFWAVE":
            return None
        unclaimed = file_size - 8 - int.from_bytes(header[4:8], "little")
        while len(chunk := file.read(8)) == 8:
            name, size = struct.unpack("<4sI", chunk)
            if name == b"data":
                position = file.tell() - 4
                file.seek(size, io.SEEK_CUR)
                has_tag = re.fullmatch(rb"(?i)ID3.|LIST", file.read(4), re.DOTALL)
                is_stale = size == 0 or (unclaimed > LONGEST_TRAILER_BYTES and not has_tag)
                return position if is_stale else None
            file.seek(size + size % 2, io.SEEK_CUR)
    return None


class _Unsized(io.FileIO):
    """A WAV whose audio size reads as unknown, so that libsndfile takes all that follows."""

    def __init__(self, path: Path, size_position: int) -> None:
        super().__init__(path)
        self._size_bytes = range(size_position, size_position + 4)

    def readinto(self, buffer: Any) -> int:
        start, count = self.tell(), super().readinto(buffer) or 0
        for position in self._size_bytes:
            if start <= position < start + count:
                memoryview(buffer)[position - start] = 0xFF
        return count
