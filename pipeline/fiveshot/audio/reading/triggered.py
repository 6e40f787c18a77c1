"""AudioMoth's triggered files, with the silences that the recorder left out put back.

In place of each silence stands a marker of 256 samples. Its first 32 are the bits, as -1 or 1 and
lowest first, of the silence's length in blocks of 256 samples. The rest are zero.
"""

import re
from functools import lru_cache
from pathlib import Path

import numpy as np

from fiveshot.audio.reading.frames import Frames
from fiveshot.audio.reading.metadata import Metadata
from fiveshot.audio.reading.riff import WavLayout
from fiveshot.core import stopping
from fiveshot.core.arrays import Floats, Integers

BLOCK = 256
BITS = 32
SCAN_BLOCKS = 2**12
# An AudioMoth ends a file within a day, so anything longer was no marker.
LONGEST_SECONDS = 25 * 3600
_NAME = re.compile(r"\d{6}T(?![a-z\d])", re.IGNORECASE)
_COMMENT = re.compile(r"AudioMoth.*(threshold|trigger)", re.IGNORECASE | re.DOTALL)


def with_silences(frames: Frames, path: Path, layout: WavLayout, metadata: Metadata) -> Frames:
    """The same frames, unless the file both says that it was triggered and holds markers."""
    says_so = _NAME.search(path.stem) or _COMMENT.search(metadata.comment)
    if not (says_so and frames.channels == 1 and layout.size // 2 == frames.length):
        return frames
    markers = _markers(path.resolve(), layout.offset, frames.length, path.stat().st_mtime_ns)
    expanded = TriggeredFrames(frames, markers)
    return expanded if len(markers) and expanded.length < LONGEST_SECONDS * frames.rate else frames


class TriggeredFrames(Frames):
    def __init__(self, stored: Frames, markers: Integers) -> None:
        """`markers` has rows of (position, length of the silence), in samples."""
        self._stored = stored
        self.rate, self.channels, self.is_cut_off = stored.rate, 1, stored.is_cut_off
        # The stretches between the markers: how far each one moves, and where it then lies.
        self._shifts = np.r_[0, np.cumsum(markers[:, 1] - BLOCK)]
        self._starts = np.r_[0, markers[:, 0] + BLOCK] + self._shifts
        self._stops = np.r_[markers[:, 0], stored.length] + self._shifts
        self.length = int(self._stops[-1])

    def read(self, start: int, stop: int) -> Floats:
        samples = np.zeros((stop - start, 1), np.float32)
        touched = range(self._stops.searchsorted(start, "right"), self._starts.searchsorted(stop))
        for stretch in touched:
            first, last = max(start, self._starts[stretch]), min(stop, self._stops[stretch])
            shift = self._shifts[stretch]
            stored = self._stored.read(int(first - shift), int(last - shift))
            samples[first - start :][: len(stored)] = stored
        return samples


@lru_cache(maxsize=16)
def _markers(path: Path, offset: int, length: int, modified: int) -> Integers:
    found = [np.empty((0, 2), np.int64)]
    # The recorder counts its blocks from the file's start; an editor may move the audio's.
    for phase in {0, -offset // 2 % BLOCK}:
        for first in range(phase, length, SCAN_BLOCKS * BLOCK):
            stopping.check()
            count = min(SCAN_BLOCKS, (length - first) // BLOCK) * BLOCK
            blocks = np.fromfile(path, "<i2", count, offset=offset + 2 * first).reshape(-1, BLOCK)
            rows = np.flatnonzero((np.abs(blocks[:, 0]) == 1) & (blocks[:, -1] == 0))
            bits, rest = blocks[rows, :BITS], blocks[rows, BITS:]
            silences = BLOCK * ((bits == 1) @ 2 ** np.arange(BITS, dtype=np.int64))
            is_marker = (np.abs(bits) == 1).all(axis=1) & ~rest.any(axis=1) & (silences > 0)
            found.append(np.c_[first + BLOCK * rows, silences][is_marker])
    markers = np.concatenate(found)
    return markers[markers[:, 0].argsort()]
