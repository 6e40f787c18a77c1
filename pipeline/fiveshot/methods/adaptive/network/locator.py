"""The adaptive network: the frame encoder, a head fitted per file, and a temporal decoder.

Lengths are in frames. An event's `reach` at a frame is the distance back to its onset and on to
its offset.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from pydantic import PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from fiveshot.core.arrays import Floats
from fiveshot.core.devices import fast_precision
from fiveshot.methods.adaptive.network.frame_encoder import (
    FrameEncoder,
    FrameEncoderSettings,
    Frames,
)

DECODER_DILATIONS = (1, 2, 4, 8, 16, 1)
DECODER_CONTEXT = 1 + sum(DECODER_DILATIONS)
TYPICAL_LENGTH = 12
LONGEST_REACH = 128
MATCH_CUES = 9
SUMMARY_CUES = 8
# Where the marking is incomplete, only this many frames beside each shot are trusted negatives.
FLANK_FRAMES = 3


class AdaptiveNetworkSettings(FrameEncoderSettings):
    decoder_channels: PositiveInt = 64


@dataclass(frozen=True)
class Support:
    """The labelled frames of one task."""

    positives: Frames
    reach: Tensor
    shot: Tensor
    """The number of the shot that each positive frame is from."""
    negatives: Frames
    unlabelled: Frames | None = None
    """Frames that may hold the target. The ridge takes them as negatives; nothing else does."""


@dataclass(frozen=True)
class Head:
    """The closed-form fit to one support."""

    weights: Tensor
    bias: Tensor
    positives: Tensor
    phases: Tensor
    negatives: Tensor
    summary: Tensor


class AdaptiveNetwork(nn.Module):
    def __init__(self, settings: AdaptiveNetworkSettings, bands: int) -> None:
        super().__init__()
        width = settings.decoder_channels
        self.encoder = FrameEncoder(settings)
        self._pooled = settings.pooled_channels
        self.log_ridge = nn.Parameter(torch.tensor([-5.0, -4.0]))
        self.log_sharpness = nn.Parameter(torch.tensor(2.5))
        # A negative that every task has, so that shots without gaps can be fitted too.
        size = bands // 4 * settings.channels_per_position + settings.pooled_channels
        self.silence = nn.Parameter(torch.zeros(1, size))
        self.summarise = nn.Sequential(
            nn.Linear(SUMMARY_CUES + 3 * settings.traits, width),
            nn.GELU(),
            nn.Linear(width, 2 * width),
        )
        self.read_cues = nn.Conv2d(MATCH_CUES + settings.traits, width, (1, 3), padding=(0, 1))
        self.blocks = nn.ModuleList(
            nn.Conv2d(width, width, (1, 3), padding=(0, step), dilation=(1, step))
            for step in DECODER_DILATIONS
        )
        self.read_out = nn.Linear(width, 3)

    def fit(self, support: Support) -> Head:
        """Class-balanced ridge regression for presence and for the phase within a call."""
        positives = support.positives.embeddings
        negatives = torch.cat([support.negatives.embeddings, self.silence])
        unlabelled = (support.unlabelled or support.negatives[:0]).embeddings
        contrast = torch.cat([negatives, unlabelled])
        lengths = support.reach.sum(1)
        phases = (support.reach[:, 0] - support.reach[:, 1]) / lengths
        # Every shot has the same weight, however long it is.
        frames_in_shot = support.shot.bincount()
        shares = 1 / (frames_in_shot[support.shot] * frames_in_shot.count_nonzero())
        weights = torch.cat([shares, contrast.new_full([len(contrast)], 1 / len(contrast))]) / 2
        targets = negatives.new_tensor([-1, 0]).repeat(len(weights), 1)
        targets[: len(phases)] = torch.stack([torch.ones_like(phases), phases], dim=1)

        frames = torch.cat([positives, contrast])
        centre = weights @ frames
        weighted = (frames - centre).T * weights
        covariance, moments = weighted @ (frames - centre), weighted @ targets
        whole = _ridge(covariance, moments, self.log_ridge[0])
        # The pooled channels alone make a second opinion that ignores frequency position.
        tail = slice(-self._pooled, None)
        pooled = _ridge(covariance[tail, tail], moments[tail, :1], self.log_ridge[1])
        pooled = functional.pad(pooled, (0, 0, len(centre) - self._pooled, 0))
        fitted = torch.cat([whole, pooled], dim=1)
        prototype = shares @ positives
        return Head(
            weights=torch.cat([fitted, 2 * prototype[:, None]], dim=1),
            bias=functional.pad(-centre @ fitted, (0, 1)),
            positives=positives,
            phases=phases,
            negatives=negatives,
            summary=self._summary(support, shares, prototype),
        )

    def _summary(self, support: Support, shares: Tensor, prototype: Tensor) -> Tensor:
        """How alike the shots are and how near the negatives come: how far to generalise."""
        positives, negatives = support.positives, support.negatives
        log_lengths = (support.reach.sum(1) / TYPICAL_LENGTH).log()
        mean_length = shares @ log_lengths
        from_other_shot = support.shot[:, None] != support.shot
        agreement = (positives.embeddings @ positives.embeddings.T * from_other_shot).amax(1)
        nearness = negatives.embeddings @ prototype
        attention = (nearness * self.log_sharpness.exp()).softmax(0)
        shots = support.shot.bincount().count_nonzero()
        cues = [
            mean_length,
            (shares @ (log_lengths - mean_length) ** 2 + 1e-3).sqrt() * 3,
            1 / shots,
            shares @ agreement * 2,
            prototype @ prototype * 2,
            attention @ nearness * 2,
            (len(negatives) / shots / TYPICAL_LENGTH + 0.1).log().clamp(max=2) / 2,
            shares.new_tensor(bool(support.unlabelled)),
        ]
        around = (support.unlabelled or negatives).traits
        typical = around.sum(0) / max(1, len(around))
        traits = [shares @ positives.traits, attention @ negatives.traits, typical]
        return self.summarise(torch.cat([torch.stack(cues), *traits]))

    def cues(self, head: Head, frames: Frames) -> Tensor:
        """How each frame relates to the support. The first cue is the ridge's presence score."""
        sharpness = self.log_sharpness.exp()
        to_positives = frames.embeddings @ head.positives.T
        attention = (to_positives * sharpness).softmax(1)
        like_shots = (attention * to_positives).sum(1)
        like_negatives = (frames.embeddings @ head.negatives.T).amax(1)
        matches = [
            3 * like_shots - 1.5,
            3 * like_negatives - 1.5,
            4 * (like_shots - like_negatives),
            attention @ head.phases,
            2 * torch.linalg.vector_norm(frames.embeddings, dim=1) - 1,
        ]
        fitted = torch.addmm(head.bias, frames.embeddings, head.weights)
        return torch.cat([fitted, torch.stack(matches, dim=1), frames.traits], dim=1)

    def decode(self, cues: Tensor, summaries: Tensor) -> tuple[Tensor, Tensor]:
        """Presence logits (batch, frames) and reach (batch, frames, 2)."""
        gain, shift = summaries[:, None].chunk(2, dim=-1)
        with fast_precision(cues.device):
            hidden = functional.silu(_along_time(self.read_cues, cues) * (1 + gain) + shift)
            for block in self.blocks:
                hidden = hidden + functional.silu(_along_time(block, hidden))
        outputs = self.read_out(hidden)
        reach = outputs[..., 1:].clamp(max=8).exp() * TYPICAL_LENGTH / 2
        return outputs[..., 0], reach.clamp(max=LONGEST_REACH)

    def locate(self, heads: Sequence[Head], frames: Frames) -> tuple[Floats, Floats]:
        """The presence, from 0 to 1, and the reach of a stretch of frames, averaged over heads."""
        cues = torch.stack([self.cues(head, frames) for head in heads])
        logits, reach = self.decode(cues, torch.stack([head.summary for head in heads]))
        return logits.mean(0).sigmoid().cpu().numpy(), reach.mean(0).cpu().numpy()


def _along_time(convolution: nn.Module, sequence: Tensor) -> Tensor:
    """Convolve (batch, frames, channels) as a channels-last image, the layout that runs fastest."""
    image: Tensor = convolution(sequence[:, None].permute(0, 3, 1, 2))
    return image.permute(0, 2, 3, 1).flatten(1, 2)


def _ridge(covariance: Tensor, moments: Tensor, log_penalty: Tensor) -> Tensor:
    identity = torch.eye(len(covariance), device=covariance.device)
    return torch.linalg.solve(covariance + log_penalty.exp() * identity, moments)


def event_frames(events: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """For events (start, end) in frames: each frame inside one, its reach, and its event."""
    first = events[:, 0].round().long()
    counts = (events[:, 1].round().long() - first).clamp(min=1)
    event = torch.repeat_interleave(counts)
    offset = torch.arange(len(event), device=events.device) - (counts.cumsum(0) - counts)[event]
    reach = torch.stack([offset + 0.5, counts[event] - offset - 0.5], dim=1)
    return first[event] + offset, reach, event


def flanks(is_shot: Tensor) -> Tensor:
    """Which frames lie just beside a shot."""
    widened = functional.max_pool1d(is_shot[None].float(), 2 * FLANK_FRAMES + 1, 1, FLANK_FRAMES)
    return widened[0].bool() & ~is_shot
