"""The adaptive network's encoder: one vector for each frame of noise-relative levels."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from pydantic import PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from fiveshot.core.devices import fast_format, fast_precision
from fiveshot.core.settings import Settings
from fiveshot.methods.adaptive.network.templates import CORRELATION_CONTEXT, Templates

ENCODER_DILATIONS = (1, 2, 4)
# The frames to each side that a frame's encoding depends on.
ENCODER_CONTEXT = max(2 + sum(ENCODER_DILATIONS), CORRELATION_CONTEXT)
INPUT_PLANES = 8
# A faint tone is judged against the mean of this many bands around it.
RIDGE_BANDS = 7


class FrameEncoderSettings(Settings):
    channels: PositiveInt = 32
    channels_per_position: PositiveInt = 12
    pooled_channels: PositiveInt = 48
    traits: PositiveInt = 16


@dataclass(frozen=True)
class Frames:
    """What the encoder says of each frame."""

    embeddings: Tensor
    """(frames, size), for comparing; shorter than unit length where there is little to hear."""
    traits: Tensor
    """(frames, traits), for the decoder to read: how loud, how like an onset, and so on."""
    correlations: Tensor
    """(frames, CORRELATION_CUES), with the shots' templates."""

    def __getitem__(self, index: slice | Tensor) -> "Frames":
        return Frames(self.embeddings[index], self.traits[index], self.correlations[index])

    def __len__(self) -> int:
        return len(self.embeddings)

    @staticmethod
    def join(parts: Sequence["Frames"]) -> "Frames":
        return Frames(
            torch.cat([part.embeddings for part in parts]),
            torch.cat([part.traits for part in parts]),
            torch.cat([part.correlations for part in parts]),
        )


class FrameEncoder(nn.Module):
    """Keeps frequency position, and is told the shots' spectrum, to know where to listen."""

    def __init__(self, settings: FrameEncoderSettings) -> None:
        super().__init__()
        width = settings.channels
        self.stem = nn.Sequential(
            nn.Conv2d(INPUT_PLANES, width // 2, 3, stride=(1, 2), padding=1),
            nn.ReLU(inplace=True),
            nn.Conv2d(width // 2, width, 3, stride=(1, 2), padding=1),
            nn.ReLU(inplace=True),
        )
        self.blocks = nn.ModuleList(
            nn.Conv2d(width, width, 3, padding=(step, 1), dilation=(step, 1))
            for step in ENCODER_DILATIONS
        )
        self.by_position = nn.Linear(width, settings.channels_per_position)
        self.pooled = nn.Sequential(
            nn.Linear(2 * width, 2 * width),
            nn.ReLU(inplace=True),
            nn.Linear(2 * width, settings.pooled_channels + settings.traits),
        )
        self._split = [settings.pooled_channels, settings.traits]
        for layer in self.stem:
            if isinstance(layer, nn.Conv2d):
                nn.init.kaiming_normal_(layer.weight)

    def forward(self, levels: Tensor, templates: Templates) -> Frames:
        """Encode levels (frames, planes, bands)."""
        planes = _planes(levels, templates.profile)
        with fast_precision(levels.device):
            maps = self.stem(planes)
            for block in self.blocks:
                maps = maps + block(maps).relu_()
            # (frames, positions, channels). Squeezing last keeps the gradient channels-last.
            cells = maps.permute(0, 2, 3, 1).squeeze(0)
            peaks = functional.max_pool2d(maps, (1, maps.shape[3])).permute(0, 2, 3, 1)
            # `mean` would first copy all cells to full precision.
            over_bands = torch.cat([cells.sum(1) / cells.shape[1], peaks.flatten(0, 2)], dim=-1)
            pooled, traits = self.pooled(over_bands).split(self._split, dim=-1)
            joined = torch.cat([self.by_position(cells).flatten(1), 2 * pooled], dim=-1).float()
        length = torch.linalg.vector_norm(joined, dim=-1, keepdim=True)
        embeddings = joined * (length**2 + 10).rsqrt()
        return Frames(embeddings, traits.float(), templates.correlate(levels))


def _planes(levels: Tensor, profile: Tensor) -> Tensor:
    """The encoder's input, (1, INPUT_PLANES, frames, bands)."""
    level, flutter = levels[:, 0], levels[:, -1] - levels[:, 0]
    above_noise = profile - profile.amin(-1, keepdim=True)
    typical, peak = above_noise / (above_noise.amax(-1, keepdim=True) + 0.5)
    loud, faint = level / 4 - 0.3, _tanh(level / 2) * 2 - 1
    # A frame's shape near its own peak is the same at any distance from the caller.
    shape = (level - level.amax(-1, keepdim=True).clamp(min=4) + 3).relu() / 2
    # Long frames make a faint tone clear but not loud, so small differences are magnified.
    bands = torch.arange(level.shape[1], device=level.device)
    is_near = ((bands[:, None] - bands).abs() <= RIDGE_BANDS // 2).float()
    ridges = _tanh(3 * (level - level @ (is_near / is_near.sum(0))))
    planes = [loud, faint, shape, typical - 0.3, peak - 0.3, loud * peak, _tanh(flutter), ridges]
    # Stacking on the last axis at once would take five times as long.
    dtype = fast_format(level.device.type)
    stacked = torch.stack([plane.to(dtype).expand_as(level) for plane in planes])
    return stacked[None].contiguous(memory_format=torch.channels_last)


def _tanh(values: Tensor) -> Tensor:
    """On AMD processors, torch's own takes ten times as long."""
    return 2 * (2 * values).sigmoid() - 1
