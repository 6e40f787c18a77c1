"""Short stretches of a long MP3, for a page that cannot wait for all of it to be decoded.

Its timestamps count frames, so they are wrong after damage or a join. They are trusted only if they
add up to the length that decoding it whole once gave.
"""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from fiveshot.audio.reading.decoded import open_container
from fiveshot.audio.reading.endings import ends_early
from fiveshot.audio.reading.frames import Frames
from fiveshot.core.arrays import Floats

# A frame may keep its bits in the several before it.
RUN_UP_SECONDS = 0.5


def open_mp3(path: Path, length: int, resources: ExitStack) -> Frames | None:
    """None for another kind of file, and for an MP3 that must be decoded whole."""
    with ExitStack() as own, suppress(av.FFmpegError):
        file = own.enter_context(path.open("rb", buffering=0))
        is_cut_off = ends_early(file)
        file.seek(0)
        container = own.enter_context(open_container(file))
        first = next(container.decode(audio=0), None) if container.format.name == "mp3" else None
        # MP2 comes in the same stream, and decodes to integers.
        if first and first.format.name == "fltp":
            frames = _Mp3Frames(container, first, length, is_cut_off)
            if frames.is_timed_rightly():
                resources.push(own.pop_all())
                return frames
    return None


class _Mp3Frames(Frames):
    def __init__(
        self, container: InputContainer, first: av.AudioFrame, length: int, is_cut_off: bool
    ) -> None:
        self._container, self._first_seconds = container, first.time or 0
        self.rate, self.channels = first.sample_rate, first.layout.nb_channels
        self.length, self.is_cut_off = length, is_cut_off

    def is_timed_rightly(self) -> bool:
        ends = (at + len(block) for at, block in self._blocks(self.length))
        return max(ends, default=0) == self.length

    def read(self, start: int, stop: int) -> Floats:
        samples = np.zeros((stop - start, self.channels), np.float32)
        for at, block in self._blocks(start):
            if at >= stop:
                break
            part = block[max(start - at, 0) : stop - at]
            samples[max(at - start, 0) :][: len(part)] = part
        return samples

    def _blocks(self, start: int) -> Iterator[tuple[int, Floats]]:
        """From a little before `start` to the end, each with the number of its first sample."""
        stream, seconds = self._container.streams.audio[0], start / self.rate - RUN_UP_SECONDS
        self._container.seek(int(max(0, seconds) * av.time_base))
        for packet in self._container.demux(stream):
            # A damaged frame stays silent.
            with suppress(av.InvalidDataError):
                for frame in packet.decode():
                    at = round(((frame.time or 0) - self._first_seconds) * self.rate)
                    planes = frame.to_ndarray()[: self.channels]
                    yield at, np.broadcast_to(planes.T, (frame.samples, self.channels))
