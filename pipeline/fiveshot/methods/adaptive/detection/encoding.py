"""The encoder, tuned to one target."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from fiveshot.core import stopping
from fiveshot.core.arrays import Flags, Floats, Integers
from fiveshot.core.intervals import lengths
from fiveshot.methods.adaptive.detection.features import describe
from fiveshot.methods.adaptive.detection.quiet import is_worth_hearing
from fiveshot.methods.adaptive.front_end.bands import Scale
from fiveshot.methods.adaptive.front_end.floor import NOISE_LEVEL
from fiveshot.methods.adaptive.front_end.levels import Levels
from fiveshot.methods.adaptive.network.frame_encoder import ENCODER_CONTEXT, FrameEncoder, Frames
from fiveshot.methods.adaptive.network.templates import PATCH_FRAMES, Templates

# Small enough for the encoder's activations to stay in the processor's cache.
ENCODER_FRAMES = 1512
LENGTH_STEP = 128


@dataclass(frozen=True)
class Tuning:
    """How the front end and the encoder are set for one target."""

    scale: Scale
    templates: Templates
    quiet_limits: Tensor
    """(about bands,): the levels below which a frame holds nothing to hear."""

    def with_later(self, later: "Tuning") -> "Tuning":
        templates = self.templates.with_later(later.templates)
        return Tuning(self.scale, templates, self.quiet_limits.minimum(later.quiet_limits))

    def listens_like(self, other: "Tuning") -> bool:
        """Whether both encode the same frames to the same embeddings and traits."""
        return (
            self.scale == other.scale
            and self.templates.profile.equal(other.templates.profile)
            and self.quiet_limits.equal(other.quiet_limits)
        )


@dataclass(frozen=True)
class Stretch:
    """Consecutive frames, of which only those near a sound were encoded."""

    encoded: Frames
    rows: Tensor
    """(frames,): each frame's row of `encoded`. A quiet one has that of the last before it."""
    is_encoded: Flags
    """(frames,)"""

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: Flags | Integers) -> Frames:
        return self.encoded[self.rows[torch.from_numpy(index)]]

    def describe(self, spans: Floats) -> Floats:
        """The features of events, given as (start, end) in frames."""
        rows = np.interp(spans, np.arange(len(self)), self.rows.cpu())
        return describe(self.encoded, rows, lengths(spans))

    @staticmethod
    def join(parts: Sequence["Stretch"]) -> "Stretch":
        firsts = np.cumsum([0] + [len(part.encoded) for part in parts[:-1]])
        return Stretch(
            Frames.join([part.encoded for part in parts]),
            torch.cat([part.rows + first for part, first in zip(parts, firsts, strict=True)]),
            np.concatenate([part.is_encoded for part in parts]),
        )


@dataclass(frozen=True)
class TargetEncoder:
    network: FrameEncoder
    tuning: Tuning

    @property
    def device(self) -> torch.device:
        return self.tuning.quiet_limits.device

    def encode(self, levels: Levels, spans: Integers) -> list[Frames]:
        """Each span of (first, last) frames, as it would come out of the whole recording."""
        if not len(spans):
            return []
        values, inside = _excerpts([(levels, spans)], ENCODER_CONTEXT)
        frames = self._encoded(values)
        return [frames[torch.arange(first, last)] for first, last in inside.tolist()]

    def skim(self, levels: Floats) -> Stretch:
        """Encode levels (frames, planes, bands), passing over what is quiet."""
        is_heard = is_worth_hearing(levels, self.tuning.quiet_limits.cpu().numpy())
        rows = torch.from_numpy(is_heard.cumsum() - 1).to(self.device)
        return Stretch(self._encoded(levels[is_heard]), rows, is_heard)

    def adopt(self, stretch: Stretch, levels: Floats) -> Stretch:
        """As `skim(levels)`, given what a tuning that listens like this one made of them."""
        templates, pieces = self.tuning.templates, self._pieces(levels[stretch.is_encoded])
        correlations = torch.cat([templates.correlate(piece)[own] for piece, own in pieces])
        return replace(stretch, encoded=replace(stretch.encoded, correlations=correlations))

    def _encoded(self, levels: Floats) -> Frames:
        templates, pieces = self.tuning.templates, self._pieces(levels)
        return Frames.join([self.network(piece, templates)[own] for piece, own in pieces])

    def _pieces(self, levels: Floats) -> Iterator[tuple[Tensor, slice]]:
        """Overlapping pieces, each with the frames that it answers for."""
        stopping.check()
        values = torch.from_numpy(levels).to(self.device)
        for at in range(0, len(values), ENCODER_FRAMES):
            lead = min(at, ENCODER_CONTEXT)
            piece = values[at - lead : at + ENCODER_FRAMES + ENCODER_CONTEXT]
            # A convolution is planned anew for each length that it meets, so lengths are few.
            padding = (0, 0, 0, 0, 0, -len(piece) % LENGTH_STEP)
            own = slice(lead, min(len(piece), lead + ENCODER_FRAMES))
            yield pad(piece, padding, value=NOISE_LEVEL), own


def cut_templates(shots: Sequence[tuple[Levels, Integers]], device: torch.device) -> Templates:
    """From the levels of some recordings, each with its shots' (first, last) frames."""
    values, inside = _excerpts(shots, PATCH_FRAMES // 2)
    return Templates.cut(torch.from_numpy(values).to(device), torch.from_numpy(inside))


def _excerpts(parts: Sequence[tuple[Levels, Integers]], margin: int) -> tuple[Floats, Integers]:
    """The levels of spans with their margins, end to end, and where the spans lie in them."""
    excerpts = []
    for levels, spans in parts:
        for first, last in spans.tolist():
            start, stop = max(0, first - margin), min(levels.frames, last + margin)
            missing = ((start - first + margin, last + margin - stop), (0, 0), (0, 0))
            excerpts.append(np.pad(levels.read(start, stop), missing, constant_values=NOISE_LEVEL))
    ends = np.cumsum([len(excerpt) for excerpt in excerpts])
    return np.concatenate(excerpts), np.c_[np.r_[0, ends[:-1]] + margin, ends - margin]
