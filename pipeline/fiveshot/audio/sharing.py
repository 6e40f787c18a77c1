"""One recording for several readers that go through it side by side, so that they share work."""

from collections.abc import Hashable
from functools import partial

from fiveshot.audio.samples import BLOCK_SAMPLES, Audio
from fiveshot.core.arrays import Floats
from fiveshot.core.recent import ReadRows, RecentBlocks

# A reader that takes longer steps than this leaves the others too far behind.
LONGEST_STEP_SAMPLES = 2**23
SPECTRA_A_BLOCK, BLOCKS_OF_SPECTRA = 256, 128


class SharedAudio(Audio):
    def __init__(self, source: Audio) -> None:
        self.name, self.rate, self.length = source.name, source.rate, source.length
        self.expansion, self.channels, self._source = source.expansion, source.channels, source
        blocks = 2 * LONGEST_STEP_SAMPLES // BLOCK_SAMPLES
        self._samples = RecentBlocks(BLOCK_SAMPLES, blocks, self.length)
        self._spectra: dict[Hashable, RecentBlocks] = {}

    def shared_spectra(self, key: Hashable, source: ReadRows) -> ReadRows:
        recent = RecentBlocks(SPECTRA_A_BLOCK, BLOCKS_OF_SPECTRA)
        return partial(self._spectra.setdefault(key, recent).read, source=source)

    def _read_inside(self, start: int, stop: int) -> Floats:
        return self._samples.read(start, stop, self._source.read)
