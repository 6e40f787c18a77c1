"""Compressed audio, and a video's sound, through FFmpeg.

Seeking in these lands on the wrong samples, and their stated lengths are often guesses. So a file
is decoded once, from its start, into a temporary file.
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
from fiveshot.core import stopping
from fiveshot.core.arrays import Floats

SAMPLE_BYTES = 4
BLOCK_SAMPLES = 2**15
# Timestamps waver by less than this. A longer jump is audio that is missing.
SHORTEST_GAP_SAMPLES = 2048
SHORTEST_ROUNDED_GAP_SECONDS = 0.25
# A longer jump is a clock that was reset.
LONGEST_GAP_SECONDS = 3600
# Encoders pad their ends, and differ on whether the stated length counts that.
LENGTH_TOLERANCE_SECONDS = 0.3
# The others' lengths are estimated from the bit rate.
FORMATS_WITH_LENGTH = {"flac", "mov", "matroska", "wv", "ape", "tta", "aiff"}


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
        self._input_form: tuple[str, str, int] | None = None
        with path.open("rb") as file:
            try:
                with _container(file) as container:
                    self._decode(container)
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

    def _decode(self, container: InputContainer) -> None:
        streams = [stream for stream in container.streams.audio if stream.codec_context]
        if not streams:
            raise UnreadableError("it has no sound track that can be decoded")
        stream = streams[0]
        good_bytes = bad_bytes = 0
        # A video's sound may begin after its picture, and players count from the picture.
        due = (container.start_time or 0) / av.time_base if container.streams.video else None
        is_after_damage = False
        try:
            for packet in container.demux(stream):
                stopping.check()
                try:
                    frames = packet.decode()
                except av.FFmpegError:
                    bad_bytes, is_after_damage = bad_bytes + packet.size, True
                    continue
                good_bytes += packet.size
                for frame in frames:
                    assert isinstance(frame, av.AudioFrame)
                    due, is_after_damage = self._add(frame, due, is_after_damage), False
        except av.FFmpegError:
            self.is_cut_off = True
        # Bare samples can pass for MP3, of which a frame here and there then decodes.
        if self._resampler is None or bad_bytes > good_bytes:
            raise UnreadableError("its format is unknown, or its audio is damaged")
        self._flush()
        stated = _stated_seconds(container, stream)
        self.is_cut_off |= self.length / self.rate < stated - LENGTH_TOLERANCE_SECONDS

    def _add(self, frame: av.AudioFrame, due: float | None, is_after_damage: bool) -> float | None:
        """Stores a frame that was expected at the time `due`, and says when the next one is."""
        if self._resampler is None:
            self.rate, self._layout = frame.sample_rate, frame.layout
            self.channels = frame.layout.nb_channels
        time = frame.time
        gap = 0 if time is None or due is None else time - due
        is_first = self._resampler is None
        is_exact = frame.time_base is not None and frame.time_base * self.rate <= 1
        wavering = SHORTEST_GAP_SAMPLES / self.rate if is_exact else SHORTEST_ROUNDED_GAP_SECONDS
        is_gap = (0 if is_first or is_after_damage else wavering) < gap < LONGEST_GAP_SECONDS
        # Files that were joined may change their rate or channels on the way.
        form = (frame.format.name, frame.layout.name, frame.sample_rate)
        if is_gap or form != self._input_form:
            self._flush()
            self._resampler = av.AudioResampler("flt", self._layout, self.rate, BLOCK_SAMPLES)
            self._input_form = form
        if is_gap:
            self.length += round(gap * self.rate)
            self.lost_seconds += 0 if is_first else gap
        frame.pts = None
        self._store(frame)
        begun = due if time is None else time
        return None if begun is None else begun + frame.samples / frame.sample_rate

    def _flush(self) -> None:
        self._store(None)

    def _store(self, frame: av.AudioFrame | None) -> None:
        for block in self._resampler.resample(frame) if self._resampler else ():
            self._samples.seek(self.length * self.channels * SAMPLE_BYTES)
            size = block.samples * self.channels * SAMPLE_BYTES
            self._samples.write(memoryview(block.planes[0])[:size])
            self.length += block.samples


def _container(file: BinaryIO) -> InputContainer:
    # Without a name FFmpeg goes by content, and without protocols a playlist can open nothing.
    nameless = io.FileIO(file.fileno(), closefd=False)
    options = {"protocol_whitelist": "none"}
    if (layout := wav_layout(Path(file.name))) and layout.is_unfinished:
        options["ignore_length"] = "1"
    return av.open(nameless, "r", container_options=options)


def _stated_seconds(container: InputContainer, stream: av.AudioStream) -> float:
    """Zero if the file does not say."""
    name = container.format.name.split(",")[0]
    # An MP3's encoder delay is known from the same header as its length.
    if name not in FORMATS_WITH_LENGTH and not (name == "mp3" and stream.start_time):
        return 0
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return (container.duration or 0) / av.time_base if len(container.streams) == 1 else 0
