"""The frames that FFmpeg decodes from a file, with the time that is missing between them."""

from collections.abc import Iterator
from typing import Any

import av
from av.container import InputContainer

from fiveshot.audio.reading.frames import UnreadableError
from fiveshot.audio.reading.riff import TAG
from fiveshot.core import stopping

# Timestamps waver by less than this. A longer jump is audio that is missing.
SHORTEST_GAP_SAMPLES = 2048
SHORTEST_ROUNDED_GAP_SECONDS = 0.25
# A longer jump is a clock that was reset.
LONGEST_GAP_SECONDS = 3600
# The others' lengths may be estimates from the bit rate.
FORMATS_WITH_LENGTH = {"flac", "mov", "matroska", "wv", "ape", "tta", "aiff"}
# Their timestamps only count frames, so damage is timed by its bytes.
BARE_FORMATS = {"mp3", "aac"}
LONGEST_BARE_FRAME_BYTES = 2900


class SoundTrack:
    """A file's first one."""

    def __init__(self, container: InputContainer) -> None:
        streams = [stream for stream in container.streams.audio if stream.codec_context]
        if not streams:
            raise UnreadableError("it has no sound track that can be decoded")
        self._container, self._stream = container, streams[0]
        self._format = container.format.name.split(",")[0]
        self.has_broken_off = False

    @property
    def stated_seconds(self) -> float:
        """Zero if the file does not say."""
        container, stream = self._container, self._stream
        if self._format not in FORMATS_WITH_LENGTH:
            return 0
        if stream.duration and stream.time_base:
            return float(stream.duration * stream.time_base)
        return (container.duration or 0) / av.time_base if len(container.streams) == 1 else 0

    def frames(self) -> Iterator[tuple[float, av.AudioFrame]]:
        """Each with the seconds of silence that belong before it."""
        # A video's sound may begin after its picture, and players count from the picture.
        is_video = bool(self._container.streams.video)
        due = (self._container.start_time or 0) / av.time_base if is_video else None
        good_seconds, good_bytes, bad_bytes, fresh_bad_bytes = 0.0, 0, 0, 0
        for size, frames in self._packets():
            if frames is None:
                bad_bytes, fresh_bad_bytes = bad_bytes + size, fresh_bad_bytes + size
                continue
            for frame in frames:
                gap = 0 if frame.time is None or due is None else frame.time - due
                if self._format in BARE_FORMATS:
                    gap = fresh_bad_bytes * good_seconds / max(good_bytes, 1)
                least = _wavering_seconds(frame) if good_seconds and not fresh_bad_bytes else 0
                seconds = frame.samples / frame.sample_rate
                due = None if frame.time is None else frame.time + seconds
                good_seconds, fresh_bad_bytes = good_seconds + seconds, 0
                yield gap if least < gap < LONGEST_GAP_SECONDS else 0, frame
            good_bytes += size
        # Bare samples can pass for MP3, of which a frame here and there then decodes.
        if not good_seconds or bad_bytes > good_bytes:
            raise UnreadableError("its format is unknown, or its audio is damaged")

    def _packets(self) -> Iterator[tuple[int, list[Any] | None]]:
        """Each one's bytes and frames. Damage has None."""
        is_bare, end = self._format in BARE_FORMATS, None
        try:
            for packet in self._container.demux(self._stream):
                stopping.check()
                # Damage in a bare stream is either skipped, or handed over inside a packet.
                if is_bare and end and (packet.pos or 0) - end > LONGEST_BARE_FRAME_BYTES:
                    yield (packet.pos or 0) - end, None
                end = packet.pos and packet.pos + packet.size
                try:
                    is_damage = is_bare and packet.size > LONGEST_BARE_FRAME_BYTES
                    frames = None if is_damage else packet.decode()
                except av.FFmpegError:
                    frames = None
                # Files that were joined have tags inside.
                if frames is not None or not TAG.search(bytes(packet)):
                    yield packet.size, frames
        except av.FFmpegError:
            self.has_broken_off = True


def _wavering_seconds(frame: av.AudioFrame) -> float:
    is_exact = frame.time_base is not None and frame.time_base * frame.sample_rate <= 1
    return SHORTEST_GAP_SAMPLES / frame.sample_rate if is_exact else SHORTEST_ROUNDED_GAP_SECONDS
