"""Compressed audio, and a video's sound, through FFmpeg.

Seeking in these can land on the wrong samples, and their stated lengths are often guesses. So a
file is decoded once, from its start, into a temporary file.
"""

import errno
import io
import tempfile
import threading
import weakref
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer

from fiveshot.audio.reading.endings import ends_early
from fiveshot.audio.reading.frames import Frames, UnreadableError
from fiveshot.audio.reading.riff import wav_layout
from fiveshot.audio.reading.sound_track import SoundTrack
from fiveshot.core.arrays import Floats

SAMPLE_BYTES = 4
BLOCK_SAMPLES = 2**15
# Encoders pad their ends, and differ on whether the stated length counts that.
LENGTH_TOLERANCE_SECONDS = 0.3


def open_decoded(path: Path) -> Frames:
    status = path.stat()
    return _remembered(path.resolve(), status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=2)
def _remembered(path: Path, size: int, modified: int) -> Frames:
    """Learning, searching and cutting clips each open a recording anew."""
    return DecodedFrames(path)


class DecodedFrames(Frames):
    def __init__(self, path: Path) -> None:
        self._samples, self._lock = tempfile.TemporaryFile(), threading.Lock()  # noqa: SIM115
        weakref.finalize(self, self._samples.close)
        self.length = 0
        self._resampler: av.AudioResampler | None = None
        with path.open("rb") as file:
            try:
                with open_container(file) as container:
                    self._decode(SoundTrack(container))
            except av.FFmpegError:
                raise UnreadableError("its format is unknown, or its header is damaged") from None
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise
                folder = tempfile.gettempdir()
                raise UnreadableError(f"{folder} has no room to decode it; set TMPDIR") from None
            self.is_cut_off |= ends_early(file)

    def read(self, start: int, stop: int) -> Floats:
        with self._lock:
            self._samples.seek(start * self.channels * SAMPLE_BYTES)
            content = self._samples.read((stop - start) * self.channels * SAMPLE_BYTES)
        return np.frombuffer(content, np.float32).reshape(-1, self.channels)

    def _decode(self, track: SoundTrack) -> None:
        last_form = None
        for gap_seconds, frame in track.frames():
            if last_form is None:
                self.rate, layout = frame.sample_rate, frame.layout
                self.channels = layout.nb_channels
            else:
                self.lost_seconds += gap_seconds
            # Files that were joined may change their rate or channels on the way.
            form = (frame.format.name, frame.layout.name, frame.sample_rate)
            if gap_seconds or form != last_form:
                self._store(None)
                self._resampler = av.AudioResampler("flt", layout, self.rate, BLOCK_SAMPLES)
                self.length, last_form = self.length + round(gap_seconds * self.rate), form
            frame.pts = None
            self._store(frame)
        self._store(None)
        is_short = self.length / self.rate < track.stated_seconds - LENGTH_TOLERANCE_SECONDS
        self.is_cut_off = is_short or track.has_broken_off

    def _store(self, frame: av.AudioFrame | None) -> None:
        """None stores what the resampler still holds."""
        for block in self._resampler.resample(frame) if self._resampler else ():
            self._samples.seek(self.length * self.channels * SAMPLE_BYTES)
            size = block.samples * self.channels * SAMPLE_BYTES
            self._samples.write(memoryview(block.planes[0])[:size])
            self.length += block.samples


class _ForFFmpeg(io.FileIO):
    def seek(self, position: int, whence: int = io.SEEK_SET, /) -> int:
        """A damaged header can send FFmpeg anywhere, and PyAV would print the exception."""
        try:
            return super().seek(position, whence)
        except OSError:
            return -1


def open_container(file: BinaryIO) -> InputContainer:
    # Without a name FFmpeg goes by content, and without protocols a playlist can open nothing.
    nameless = _ForFFmpeg(file.fileno(), closefd=False)
    options = {"protocol_whitelist": "none"}
    if (layout := wav_layout(Path(file.name))) and layout.is_unfinished:
        options["ignore_length"] = "1"
    container = av.open(nameless, "r", container_options=options)
    if container.format.name != "aac":
        return container
    # Its parser would number the packets' bytes anew, which hides the damage that was skipped.
    container.close()
    nameless.seek(0)
    return av.open(nameless, "r", container_options=options | {"fflags": "+noparse+nofillin"})
