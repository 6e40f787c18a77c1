"""Audio files of any format and length, including those that a recorder never finished."""

from contextlib import ExitStack
from pathlib import Path
from typing import Self

from fiveshot.audio.reading.exact import open_exact
from fiveshot.audio.reading.frames import Frames, UnreadableError
from fiveshot.audio.reading.kinds import advice_for
from fiveshot.audio.reading.metadata import Metadata
from fiveshot.audio.reading.riff import WavLayout, wav_layout
from fiveshot.audio.reading.triggered import with_silences
from fiveshot.audio.samples import Multichannel
from fiveshot.core.arrays import Floats
from fiveshot.core.errors import InputError
from fiveshot.core.recent import RecentBlocks

# Learning and measuring come back to the same places, and decoding or mixing them is slow.
REMEMBERED_SAMPLES, REMEMBERED_BLOCK = 2**22, 2**14


class AudioFile(Multichannel):
    """An open audio file, in real time. `channel` counts from 1; without it all are mixed.

    A file that is cut off or damaged is an error, unless `salvage` asks for as much as there is.
    With the `length` that it had when it was last opened, an MP3 is decoded only where it is read.
    """

    is_cut_off: bool
    """Whether the recorder, or a copy, stopped before the file was finished."""
    is_own_clip: bool

    def __init__(
        self,
        path: Path,
        channel: int | None = None,
        *,
        salvage: bool = False,
        length: int | None = None,
    ) -> None:
        self.name = str(path)
        with ExitStack() as resources:
            try:
                self._open(path, length, resources)
            except UnreadableError as cause:
                advice = advice_for(path.name) or cause
                raise InputError(f"{path}: not readable as audio: {advice}") from None
            except OSError as error:
                raise InputError(f"{path}: cannot be read: {error.strerror}") from None
            self._choose(channel, self._frames.channels)
            if self.length == 0:
                raise InputError(f"{path}: holds no audio")
            if self.notices and not salvage:
                raise InputError(self.notices[0])
            self.remember(REMEMBERED_SAMPLES)
            self._resources = resources.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._resources.close()

    def remember(self, samples: int) -> None:
        self._recent = RecentBlocks(self.length, REMEMBERED_BLOCK, samples // REMEMBERED_BLOCK)

    def _open(self, path: Path, length: int | None, resources: ExitStack) -> None:
        if not path.is_file():
            raise InputError(f"{path}: no such audio file")
        if not path.stat().st_size:
            raise InputError(f"{path}: not readable as audio: it is empty")
        layout = wav_layout(path)
        metadata = Metadata.of(layout)
        frames = open_exact(path, layout, resources) or _decoded(path, length, resources)
        self._frames = frames = with_silences(frames, path, layout, metadata) if layout else frames
        self.expansion, self.is_own_clip = metadata.expansion(frames.rate), metadata.is_own_clip
        self.rate, self.length = round(frames.rate * self.expansion), frames.length
        self.lost_seconds = frames.lost_seconds / self.expansion
        self._note_faults(layout)

    def _note_faults(self, layout: WavLayout | None) -> None:
        faults, seconds = [], self.length / self._frames.rate
        if self._frames.is_cut_off or (layout and layout.is_cut_off):
            faults.append(f"the file is cut off; its audio ends at {seconds:g} s")
        elif layout and layout.is_unfinished:
            faults.append(
                f"the file was cut off before its header was finished; it holds {seconds:g} s"
                " of audio, which is more than it states"
            )
        self.is_cut_off = bool(faults)
        if lost := self._frames.lost_seconds:
            faults.append(f"{lost:.3g} s of the audio are damaged or missing, and count as silence")
        self.notices = [f"{self.name}: {fault}" for fault in faults]

    def _read_inside(self, start: int, stop: int) -> Floats:
        return self._recent.read(start, stop, super()._read_inside)

    def _read_channels(self, start: int, stop: int) -> Floats:
        samples = self._frames.read(start, stop)
        if len(samples) < stop - start:
            raise InputError(f"{self.name}: the audio is damaged after {start / self.rate:.1f} s")
        return samples


def _decoded(path: Path, length: int | None, resources: ExitStack) -> Frames:
    # Most searches never need FFmpeg, and loading it takes a while.
    from fiveshot.audio.reading.decoded import open_decoded
    from fiveshot.audio.reading.mp3 import open_mp3

    return (open_mp3(path, length, resources) if length else None) or open_decoded(path)
