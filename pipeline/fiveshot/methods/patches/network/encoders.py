"""Encoders from spectrogram patches (batch, frames, bands) to one vector each."""

from itertools import pairwise
from typing import Literal

import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_eval

from fiveshot.core.devices import fast_precision
from fiveshot.core.settings import Settings

RESNET_CHANNELS = (1, 64, 128, 64)
CNN_CHANNELS = (1, 64, 64, 64, 96)
LEAK = 0.1


class EncoderSettings(Settings):
    kind: Literal["resnet", "cnn"] = "resnet"
    """The official baseline's 9-layer ResNet, or the four-block CNN of Wang et al."""
    frames: int = Field(default=8, ge=4)
    """Longer stretches are averaged down to this many frames."""
    pooled: tuple[PositiveInt, PositiveInt] = (1, 16)
    """The cells, in time and in frequency, that the last feature map is averaged to."""
    last_activation: bool = True
    """A cosine classifier does better without it, since features may then be negative."""


class NormalisedConv(nn.Sequential):
    def __init__(self, inputs: int, outputs: int, size: int) -> None:
        convolution = nn.Conv2d(inputs, outputs, size, padding=size // 2, bias=False)
        nn.init.kaiming_normal_(convolution.weight, mode="fan_out", nonlinearity="leaky_relu")
        super().__init__(convolution, nn.BatchNorm2d(outputs))

    def fold(self) -> None:
        convolution, norm = self
        assert isinstance(convolution, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d)
        self[0], self[1] = fuse_conv_bn_eval(convolution, norm), nn.Identity()


def _halved(maps: Tensor) -> Tensor:
    """2 x 2 max pooling that leaves a single frame alone, so that any patch will do."""
    return functional.max_pool2d(maps, (min(2, maps.shape[2]), min(2, maps.shape[3])))


def _averaging(length: int, cells: int, device: torch.device) -> Tensor:
    """(cells, length): adaptive average pooling. Torch's own is not deterministic on a GPU."""
    positions = torch.arange(length, device=device)
    cell = torch.arange(cells, device=device)[:, None]
    is_inside = (positions >= cell * length // cells) & (positions * cells < (cell + 1) * length)
    return is_inside / is_inside.sum(1, keepdim=True)


class ResidualBlock(nn.Module):
    def __init__(self, inputs: int, outputs: int, activate: bool) -> None:
        super().__init__()
        self.main = nn.Sequential(
            NormalisedConv(inputs, outputs, 3),
            nn.LeakyReLU(LEAK, inplace=True),
            NormalisedConv(outputs, outputs, 3),
            nn.LeakyReLU(LEAK, inplace=True),
            NormalisedConv(outputs, outputs, 3),
        )
        self.shortcut = NormalisedConv(inputs, outputs, 1)
        self.finish = nn.Sequential(nn.LeakyReLU(LEAK if activate else 1), nn.Dropout(0.1))

    def forward(self, maps: Tensor) -> Tensor:
        """(batch, channels, frames, bands), with the last two halved."""
        # Pooling before a rising activation gives the same values for a quarter of the work.
        return self.finish(_halved(self.main(maps).add_(self.shortcut(maps))))


class PlainBlock(nn.Module):
    def __init__(self, inputs: int, outputs: int, activate: bool) -> None:
        super().__init__()
        self.main = NormalisedConv(inputs, outputs, 3)
        self.finish = nn.ReLU() if activate else nn.Identity()

    def forward(self, maps: Tensor) -> Tensor:
        return self.finish(_halved(self.main(maps)))


class Encoder(nn.Module):
    """Standardises its own input, so that a model file needs nothing beside it."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, settings: EncoderSettings) -> None:
        super().__init__()
        self.settings = settings
        is_resnet = settings.kind == "resnet"
        block, channels = (
            (ResidualBlock, RESNET_CHANNELS) if is_resnet else (PlainBlock, CNN_CHANNELS)
        )
        activations = [True] * (len(channels) - 2) + [settings.last_activation]
        self.blocks = nn.Sequential(
            *(block(*pair, on) for pair, on in zip(pairwise(channels), activations, strict=True))
        )
        self.size = channels[-1] * settings.pooled[0] * settings.pooled[1]
        self.register_buffer("mean", torch.tensor(0.0))
        self.register_buffer("deviation", torch.tensor(1.0))

    def forward(self, patches: Tensor) -> Tensor:
        """(batch, frames, bands) to (batch, size)."""
        images = ((patches - self.mean) / self.deviation)[..., None].permute(0, 3, 1, 2)
        with fast_precision(patches.device):
            maps = self.blocks(images)
        in_time, in_frequency = (
            _averaging(length, cells, maps.device)
            for length, cells in zip(maps.shape[2:], self.settings.pooled, strict=True)
        )
        return torch.einsum("bctf,it,jf->bcij", maps.float(), in_time, in_frequency).flatten(1)

    def standardise(self, mean: float, deviation: float) -> None:
        self.mean.fill_(mean)
        self.deviation.fill_(deviation)

    def fold(self) -> None:
        """Merge batch norm into the convolutions: faster, and no longer trainable."""
        for module in list(self.eval().modules()):
            if isinstance(module, NormalisedConv):
                module.fold()
