"""A bounded, even choice among any number of examples, and their spans as frames."""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from fiveshot.audio.samples import Audio
from fiveshot.core.arrays import Flags, Integers, Intervals
from fiveshot.core.intervals import gaps, lengths
from fiveshot.core.thinning import even_middles
from fiveshot.detection.examples import Examples, Marked
from fiveshot.methods.adaptive.front_end.bands import BandSettings, Scale
from fiveshot.methods.adaptive.front_end.levels import ClipLevels, Levels
from fiveshot.methods.adaptive.network.support import FLANK_FRAMES

BLOCK_FRAMES = 2048
# Of all that lies between completely marked shots, about this many blocks are heard.
MOST_GAP_BLOCKS = 400
# A recording that its marks fill this far has no noise to measure, and is taken as a clip.
CLIP_SHARE = 0.9
# A longer negative is a stretch without the target, rather than one sound.
LONGEST_RIVAL_FRAMES = 96


@dataclass(frozen=True)
class Chosen:
    """One recording, with those of its spans that are learnt from."""

    marked: Marked
    shots: Intervals
    negatives: Intervals
    share: float
    """Of all chosen shots, the share that are here."""

    def is_clip(self, audio: Audio, frame_seconds: float, settings: BandSettings) -> bool:
        marked_seconds = lengths(np.r_[self.marked.positives, self.marked.negatives]).sum()
        is_tight = self.marked.is_clip or marked_seconds > CLIP_SHARE * audio.seconds
        return bool(is_tight and audio.seconds < settings.floor_frames * frame_seconds)

    def levels(self, audio: Audio, scale: Scale, settings: BandSettings) -> Levels:
        if self.is_clip(audio, scale.frame_seconds, settings):
            return ClipLevels(audio, scale, settings)
        # Frames follow the marks, so what is learnt does not depend on where the file begins.
        return Levels(audio, scale, settings, np.r_[self.marked.positives, self.negatives][0, 0])

    def rivals(self, levels: Levels) -> Integers:
        """(first, last) frames of the negatives that are compared with events as a whole.

        In a head, negatives from a recording without shots would teach that whatever sounds like
        another recording is negative.
        """
        spans = levels.spans(self.negatives)
        return spans[self._is_rival(spans)]

    def _is_rival(self, spans: Integers) -> Flags:
        return (spans[:, 1] - spans[:, 0] <= LONGEST_RIVAL_FRAMES) & (len(self.shots) == 0)

    def negative_blocks(self, levels: Levels) -> Integers:
        """(first, last) frames that surely lack the target, for the head."""
        marked = self.marked
        taken = levels.spans(np.r_[marked.positives, marked.unknown])

        def blocks(spans: Integers, most: float) -> Integers:
            outside = gaps(spans.astype(float), levels.frames)
            free = gaps(np.r_[outside, taken], levels.frames).astype(int).tolist()
            cut = [
                (first, min(first + BLOCK_FRAMES, stop))
                for start, stop in free
                for first in range(start, stop, BLOCK_FRAMES)
            ]
            return np.array(cut, dtype=int).reshape(-1, 2)[even_middles(len(cut), int(most))]

        if marked.complete:
            beside = blocks(levels.spans(marked.gaps), 2 + MOST_GAP_BLOCKS * self.share)
        else:
            widened = levels.spans(self.shots) + np.array([-FLANK_FRAMES, FLANK_FRAMES])
            beside = blocks(widened, 2 * len(self.shots))
        spans = levels.spans(self.negatives)
        return np.r_[beside, blocks(spans[~self._is_rival(spans)], 8 + 2 * len(spans))]


def choose(examples: Examples, most_shots: int, most_negatives: int) -> list[Chosen]:
    """The recordings that have a part in an even choice of shots and of negatives."""
    recordings = examples.recordings
    shots = _spread([marked.positives for marked in recordings], most_shots)
    negatives = _spread([marked.negatives for marked in recordings], most_negatives)
    total = max(1, sum(map(len, shots)))
    return [
        Chosen(marked, own, against, len(own) / total)
        for marked, own, against in zip(recordings, shots, negatives, strict=True)
        if len(own) or len(against)
    ]


def _spread(groups: list[Intervals], most: int) -> list[Intervals]:
    """At most `most` spans in all. No group has two more than another that has any to spare."""
    counts = np.array([len(group) for group in groups], dtype=int)
    quota = bisect_right(range(most + 1), most, key=lambda q: counts.clip(max=q).sum()) - 1
    kept = counts.clip(max=quota)
    larger = np.flatnonzero(counts > quota)
    kept[larger[even_middles(len(larger), most - kept.sum())]] += 1
    return [
        group[even_middles(len(group), count)] for group, count in zip(groups, kept, strict=True)
    ]
