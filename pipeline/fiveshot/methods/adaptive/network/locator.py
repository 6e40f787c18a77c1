"""The adaptive network: the frame encoder, a head fitted to each target, and a temporal decoder.

Lengths are in frames. An event's `extents` at a frame are the distances back to its onset and on
to its offset.
"""

from dataclasses import dataclass, replace

import torch
from pydantic import PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from fiveshot.core.devices import fast_precision
from fiveshot.methods.adaptive.network.frame_encoder import (
    FrameEncoder,
    FrameEncoderSettings,
    Frames,
)
from fiveshot.methods.adaptive.network.support import Support
from fiveshot.methods.adaptive.network.templates import CORRELATION_CUES, Templates

DECODER_DILATIONS = (1, 2, 4, 8, 16, 1, 32, 2)
DECODER_CONTEXT = 1 + sum(DECODER_DILATIONS)
TYPICAL_LENGTH = 12
LONGEST_EXTENT = 128
THIRDS = (-2 / 3, 0, 2 / 3)
MATCH_CUES = 9 + len(THIRDS) + CORRELATION_CUES
SUMMARY_CUES = 10
REFINED_CUES, REFINED_SUMMARY_CUES = 3, 4
# Of more positive frames than this, an even choice is searched for each frame's nearest.
MOST_NEIGHBOURS = 384
# In a ridge, a sure negative weighs as much as this many unlabelled frames.
NEGATIVE_WEIGHT = 3


class AdaptiveNetworkSettings(FrameEncoderSettings):
    decoder_channels: PositiveInt = 64


@dataclass(frozen=True)
class Head:
    """Linear cues fitted in closed form, and a summary that tells the decoder how to read them."""

    weights: Tensor
    """(embedding size, cues)"""
    bias: Tensor
    """(cues,)"""
    summary: Tensor
    """(summary cues,)"""

    def __call__(self, frames: Frames) -> Tensor:
        return functional.linear(frames.embeddings, self.weights.T.contiguous(), self.bias)


class AdaptiveNetwork(nn.Module):
    """Looks twice. The second look has a refined head too, fitted to what the first one found."""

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
            nn.Linear(SUMMARY_CUES + 3 * settings.traits + REFINED_SUMMARY_CUES, width),
            nn.GELU(),
            nn.Linear(width, 2 * width),
        )
        cues = MATCH_CUES + settings.traits + REFINED_CUES
        self.read_cues = nn.Conv2d(cues, width, (1, 3), padding=(0, 1))
        self.blocks = nn.ModuleList(
            nn.Conv2d(width, width, (1, 3), padding=(0, step), dilation=(1, step))
            for step in DECODER_DILATIONS
        )
        self.read_out = nn.Linear(width, 3)

    def fit(self, support: Support, templates: Templates) -> Head:
        """Ridge regression for presence and for the phase within a call, and mean positives."""
        unlabelled = support.unlabelled[: 0 if support.is_complete else None]
        ones = support.shares.new_ones(len(unlabelled))
        fitted, bias = self._ridges(replace(support, unlabelled=unlabelled), 0 * ones, ones)
        positives, shares = support.positives.embeddings, support.shares
        in_third = shares * (-8 * (support.phases - shares.new_tensor(THIRDS)[:, None]) ** 2).exp()
        means = torch.cat([shares[None], in_third / in_third.sum(1, keepdim=True)]) @ positives
        return Head(
            torch.cat([fitted, 2 * means.T], dim=1),
            functional.pad(bias, (0, len(means))),
            self._summary(support, templates, means[0]),
        )

    def refine(self, support: Support, presence: Tensor) -> Head:
        """Fit again, given the first look's `presence` at each unlabelled frame."""
        if not len(support.unlabelled):
            return self.unrefined()
        likely = presence**2
        # Together, the likely calls weigh at most as much as the shots.
        shares = likely / (likely.sum() + len(support.positives) / 2 + 1)
        fitted, bias = self._ridges(support, shares, (1 - presence) ** 3)
        mean = shares @ support.unlabelled.embeddings
        summary = [
            presence.new_ones(()),
            (presence.mean() + 0.03).log() / 2 + 1,
            2 * (likely.sum() / (presence.sum() + 1)) - 1,
            3 * mean @ (support.shares @ support.positives.embeddings),
        ]
        return Head(
            torch.stack([fitted[:, 0], fitted[:, 2], 2 * mean], dim=1),
            functional.pad(bias[::2], (0, 1)),
            torch.stack(summary),
        )

    def unrefined(self) -> Head:
        """What stands in for the refined head on the first look."""
        zeros = self.silence.new_zeros
        size = self.silence.shape[1]
        return Head(zeros(size, REFINED_CUES), zeros(REFINED_CUES), zeros(REFINED_SUMMARY_CUES))

    def _ridges(
        self, support: Support, as_positive: Tensor, as_negative: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Class-balanced weights (size, 3) and biases for presence, phase, and presence again.

        Each unlabelled frame counts for both classes, with the given weights.
        """
        sure = support.shares.new_full([len(support.negatives) + 1], NEGATIVE_WEIGHT)
        positive = torch.cat([support.shares, 0 * sure, as_positive])
        negative = torch.cat([0 * support.shares, sure, as_negative])
        positive, negative = positive / (2 * positive.sum()), negative / (2 * negative.sum())
        phase = positive * functional.pad(support.phases, (0, len(sure) + len(as_positive)))
        parts = [support.positives.embeddings, support.negatives.embeddings, self.silence]
        frames, weights = torch.cat([*parts, support.unlabelled.embeddings]), positive + negative
        centre = weights @ frames
        centred = frames - centre
        covariance = (centred.T * weights) @ centred
        moments = centred.T @ torch.stack([positive - negative, phase], dim=1)
        whole = _ridge(covariance, moments, self.log_ridge[0])
        # The pooled channels alone make a second opinion that ignores frequency position.
        tail = slice(-self._pooled, None)
        pooled = _ridge(covariance[tail, tail], moments[tail, :1], self.log_ridge[1])
        fitted = torch.cat(
            [whole, functional.pad(pooled, (0, 0, len(centre) - self._pooled, 0))], 1
        )
        return fitted, -centre @ fitted

    def _summary(self, support: Support, templates: Templates, prototype: Tensor) -> Tensor:
        """How alike the shots are and how near the negatives come: how far to generalise."""
        positives, negatives, shares = support.positives, support.negatives, support.shares
        log_lengths = (support.extents.sum(1) / TYPICAL_LENGTH).log()
        mean_length = shares @ log_lengths
        from_other_shot = support.shot[:, None] != support.shot
        agreement = (positives.embeddings @ positives.embeddings.T * from_other_shot).amax(1)
        nearness = negatives.embeddings @ prototype
        attention = (nearness * self.log_sharpness.exp()).softmax(0)
        shots = support.shot.bincount().count_nonzero()
        around = (negatives if support.is_complete else support.unlabelled or negatives).traits
        cues = [
            mean_length,
            (shares @ (log_lengths - mean_length) ** 2 + 1e-3).sqrt() * 3,
            1 / shots,
            shares @ agreement * 2,
            prototype @ prototype * 2,
            attention @ nearness * 2,
            (len(negatives) / shots / TYPICAL_LENGTH + 0.1).log().clamp(max=2) / 2,
            shares.new_tensor(not support.is_complete),
            shares @ positives.traits,
            attention @ negatives.traits,
            around.sum(0) / max(1, len(around)),
            3 * templates.agreement - 1,
            attention @ negatives.correlations[:, 1],
        ]
        return torch.hstack(cues)

    def cues(self, head: Head, support: Support, frames: Frames) -> Tensor:
        """How each frame relates to the support, (frames, cues). The first is the ridge's score."""
        thinned = slice(None, None, -(-len(support.positives) // MOST_NEIGHBOURS))
        negatives = torch.cat([support.negatives.embeddings, self.silence])
        with fast_precision(negatives.device):
            to_positives = (frames.embeddings @ support.positives.embeddings[thinned].T).float()
            like_negatives = _nearest(frames.embeddings, negatives).float()
        attention = (to_positives * self.log_sharpness.exp()).softmax(1)
        like_shots = (attention * to_positives).sum(1)
        matches = [
            3 * like_shots - 1.5,
            3 * like_negatives - 1.5,
            4 * (like_shots - like_negatives),
            attention @ support.phases[thinned],
            2 * torch.linalg.vector_norm(frames.embeddings, dim=1) - 1,
        ]
        fitted, thirds = head(frames).tensor_split([-len(THIRDS)], dim=1)
        parts = [fitted, torch.stack(matches, dim=1), frames.traits, thirds, frames.correlations]
        return torch.cat(parts, dim=1)

    def decode(self, cues: Tensor, summaries: Tensor) -> tuple[Tensor, Tensor]:
        """Presence logits (batch, frames) and extents (batch, frames, 2).

        Both inputs hold the head's part, then the refined head's.
        """
        gain, shift = self.summarise(summaries)[:, None, None].chunk(2, dim=-1)
        with fast_precision(cues.device):
            # A channels-last image one row high is the layout that convolves fastest.
            read = self.read_cues(cues[:, None].permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
            hidden = functional.silu(read * (1 + gain) + shift).to(read.dtype).permute(0, 3, 1, 2)
            for block in self.blocks:
                hidden = hidden + functional.silu(block(hidden))
        outputs = self.read_out(hidden.permute(0, 2, 3, 1).float()).squeeze(1)
        extents = outputs[..., 1:].clamp(max=8).exp() * TYPICAL_LENGTH / 2
        return outputs[..., 0], extents.clamp(max=LONGEST_EXTENT)


def _nearest(embeddings: Tensor, others: Tensor) -> Tensor:
    """Each embedding's greatest similarity to the others."""
    if not embeddings.requires_grad:
        return (embeddings @ others.T).amax(1)
    # The gradient passes through the nearest alone, so it need not meet the rest.
    nearest = (embeddings.detach() @ others.detach().T).argmax(1)
    return (embeddings * others.index_select(0, nearest)).sum(1)


def _ridge(covariance: Tensor, moments: Tensor, log_penalty: Tensor) -> Tensor:
    identity = torch.eye(len(covariance), device=covariance.device)
    solution: Tensor = torch.linalg.solve(covariance + log_penalty.exp() * identity, moments)
    return solution
