"""A recording as encoded blocks, which the targets that listen alike share."""

from collections.abc import Iterator
from dataclasses import dataclass

from fiveshot.audio.samples import Audio
from fiveshot.core.arrays import Floats
from fiveshot.detection.method import LONGEST_STEP_SAMPLES
from fiveshot.methods.adaptive.detection.encoding import Stretch, TargetEncoder, Tuning
from fiveshot.methods.adaptive.front_end.bands import BandSettings
from fiveshot.methods.adaptive.front_end.levels import Levels
from fiveshot.methods.adaptive.network.locator import DECODER_CONTEXT, LONGEST_EXTENT

CONTEXT_FRAMES = DECODER_CONTEXT + LONGEST_EXTENT + 2


@dataclass(frozen=True)
class Block:
    first: int
    last: int
    """It answers for these frames,"""
    start: int
    stop: int
    """and needs these as their context."""


class Blocks:
    """For targets that listen like `tuning`. They must keep abreast, as only one block is kept."""

    def __init__(
        self, audio: Audio, tuning: Tuning, bands: BandSettings, most_frames: int, start: float
    ) -> None:
        self.tuning, self._levels = tuning, Levels(audio, tuning.scale, bands)
        step_frames = int(LONGEST_STEP_SAMPLES / audio.rate / tuning.scale.frame_seconds)
        size = min(most_frames, max(step_frames, 4 * CONTEXT_FRAMES))
        self._firsts = range(self._frame(start), self._levels.frames, size)
        self.is_shared = False
        self._kept: dict[tuple[int, int], tuple[Stretch, Floats]] = {}

    def since(self, seconds: float) -> Iterator[Block]:
        """From a time that is no earlier than the blocks' own start."""
        begin, frames = self._frame(seconds), self._levels.frames
        for first in self._firsts:
            if (last := min(first + self._firsts.step, frames)) > begin:
                context = max(0, first - CONTEXT_FRAMES), min(frames, last + CONTEXT_FRAMES)
                yield Block(max(first, begin), last, *context)

    def encoded(self, block: Block, encoder: TargetEncoder) -> Stretch:
        if (span := (block.start, block.stop)) in self._kept:
            return encoder.adopt(*self._kept[span])
        stretch = encoder.skim(levels := self._levels.read(*span))
        self._kept = {span: (stretch, levels)} if self.is_shared else {}
        return stretch

    def _frame(self, seconds: float) -> int:
        return int(seconds / self.tuning.scale.frame_seconds)
