"""The adaptive network's encoder: one vector for each frame of noise-relative levels."""

from dataclasses import dataclass

import torch
from pydantic import PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from fiveshot.core.devices import fast_precision
from fiveshot.core.settings import Settings

ENCODER_DILATIONS = (1, 2, 4)
ENCODER_CONTEXT = 2 + sum(ENCODER_DILATIONS)


class FrameEncoderSettings(Settings):
    channels: PositiveInt = 32
    channels_per_position: PositiveInt = 12
    pooled_channels: PositiveInt = 48
    traits: PositiveInt = 16


@dataclass(frozen=True)
class Frames:
    """What the encoder says of each frame."""

    embeddings: Tensor
    """For comparing frames; shorter than unit length where there is little to hear."""
    traits: Tensor
    """For the decoder to read directly: how loud, how like an onset, and so on."""

    def __getitem__(self, index: int | slice | Tensor) -> "Frames":
        return Frames(self.embeddings[index], self.traits[index])

    def __len__(self) -> int:
        return len(self.embeddings)

    def unbind(self) -> list["Frames"]:
        return list(map(Frames, self.embeddings.unbind(), self.traits.unbind()))

    @staticmethod
    def join(parts: list["Frames"]) -> "Frames":
        return Frames(
            torch.cat([part.embeddings for part in parts]),
            torch.cat([part.traits for part in parts]),
        )


def shot_profile(levels: Tensor) -> Tensor:
    """Two spectra of the shots' frames (frames, bands): their typical and their peak level."""
    return torch.stack([levels.mean(0), levels.logsumexp(0) - levels.new_tensor(len(levels)).log()])


class FrameEncoder(nn.Module):
    """Keeps frequency position, and is told the shots' spectrum, to know where to listen."""

    def __init__(self, settings: FrameEncoderSettings) -> None:
        super().__init__()
        width = settings.channels
        self.stem = nn.Sequential(
            nn.Conv2d(6, width // 2, 3, stride=(1, 2), padding=1),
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

    def forward(self, levels: Tensor, profiles: Tensor) -> Frames:
        """Encode levels (batch, frames, bands), given shot profiles (batch, 2, bands)."""
        with fast_precision(levels.device):
            maps = self.stem(self._planes(levels, profiles))
            for block in self.blocks:
                maps = maps + block(maps).relu_()
            cells = maps.permute(0, 2, 3, 1)
            peaks = functional.max_pool2d(maps, (1, maps.shape[3])).permute(0, 2, 3, 1).flatten(2)
            over_bands = torch.cat([cells.mean(2), peaks], dim=-1)
            pooled, traits = self.pooled(over_bands).split(self._split, dim=-1)
            joined = torch.cat([self.by_position(cells).flatten(2), 2 * pooled], dim=-1).float()
        length = torch.linalg.vector_norm(joined, dim=-1, keepdim=True)
        return Frames(joined * (length**2 + 10).rsqrt(), traits.float())

    @staticmethod
    def _planes(levels: Tensor, profiles: Tensor) -> Tensor:
        above_noise = (profiles - profiles.amin(-1, keepdim=True))[:, :, None]
        typical, peak = (above_noise / (above_noise.amax(-1, keepdim=True) + 0.5)).unbind(1)
        loud = levels / 4 - 0.3
        # A frame's shape near its own peak is the same at any distance from the caller.
        shape = (levels - levels.amax(-1, keepdim=True).clamp(min=4) + 3).relu() / 2
        planes = [loud, (levels / 2).tanh() * 2 - 1, shape, typical - 0.3, peak - 0.3, loud * peak]
        return torch.stack(torch.broadcast_tensors(*planes), dim=-1).permute(0, 3, 1, 2)
