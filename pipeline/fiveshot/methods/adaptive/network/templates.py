"""The shots as plain pictures, and cross-correlation with them. Nothing here is learnt."""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor
from torch.nn import functional

from fiveshot.core.thinning import even_steps
from fiveshot.methods.adaptive.front_end.floor import NOISE_LEVEL

MOST_PATCHES = 6
PATCH_FRAMES = 17
BAND_SHIFTS = (0, -2, 2)
# A good match vouches for this many frames around it.
MATCH_FRAMES = 9
CORRELATION_CONTEXT = PATCH_FRAMES // 2 + MATCH_FRAMES // 2
CORRELATION_CUES = 4


@dataclass(frozen=True)
class Templates:
    profile: Tensor
    """(2, bands): the typical and the peak level of the first shots, which the encoder is told."""
    peaks: Tensor
    """(bands,): the peak level of those and of any later shots."""
    patches: Tensor
    """(shots, bands, PATCH_FRAMES): the levels around the middles of a few shots."""

    @classmethod
    def cut(cls, levels: Tensor, spans: Tensor) -> "Templates":
        """From levels (frames, planes, bands), and the (first, last) frames of shots in them."""
        inside = torch.cat([levels[first:last, 0] for first, last in spans.tolist()])
        peak = inside.logsumexp(0) - inside.new_tensor(len(inside)).log()
        patches = _padded(levels).unfold(0, PATCH_FRAMES, 1)[_few(spans).sum(1) // 2]
        return cls(torch.stack([inside.mean(0), peak]), peak, patches)

    def with_later(self, later: "Templates") -> "Templates":
        """The profile stays, so that frames encoded earlier remain comparable."""
        patches = _few(torch.cat([self.patches, later.patches]))
        return Templates(self.profile, self.peaks.maximum(later.peaks), patches)

    def correlate(self, levels: Tensor) -> Tensor:
        """Cues (frames, CORRELATION_CUES) from Pearson correlation in the shots' own bands."""
        picture, weights = _padded(levels), self._band_weights
        products = functional.conv2d(_one_row_high(picture[None]), self._kernels)[0, :, 0]
        moments = torch.stack([picture @ weights, picture**2 @ weights])
        mean, square = functional.avg_pool1d(moments, PATCH_FRAMES, 1)
        correlations = products / (PATCH_FRAMES * ((square - mean**2).relu() + 1e-3).sqrt())
        unshifted = correlations[: len(self.patches)]
        best = torch.stack([unshifted.amax(0), unshifted.mean(0), correlations.amax(0)])
        nearby = functional.max_pool1d(best, MATCH_FRAMES, 1, MATCH_FRAMES // 2)
        return 3 * torch.cat([best[:1], nearby]).T - 1

    @property
    def agreement(self) -> Tensor:
        """How well a patch correlates with the best of the others; 0 if it is alone."""
        vectors = (self._standardised(self.patches) * self._band_weights[:, None].sqrt()).flatten(1)
        return (vectors @ vectors.T / PATCH_FRAMES).fill_diagonal_(0).amax(1).mean()

    @cached_property
    def _kernels(self) -> Tensor:
        shifted = torch.cat([self.patches.roll(shift, 1) for shift in BAND_SHIFTS])
        kernels = self._standardised(shifted) * self._band_weights[:, None]
        return _one_row_high(kernels.mT.contiguous())

    @cached_property
    def _band_weights(self) -> Tensor:
        rise = (self.peaks - self.peaks.quantile(0.2)).relu()
        weights = functional.max_pool1d(rise[None] / (rise.max() + 1e-3), 7, 1, 3)[0] ** 2 + 0.01
        return weights / weights.sum()

    def _standardised(self, patches: Tensor) -> Tensor:
        weights = self._band_weights
        centred = patches - (patches.mean(2) @ weights)[:, None, None]
        return centred * ((centred**2).mean(2) @ weights + 1e-3).rsqrt()[:, None, None]


def _few(rows: Tensor) -> Tensor:
    return rows[even_steps(len(rows), MOST_PATCHES)]


def _padded(levels: Tensor) -> Tensor:
    """The first plane as (frames, bands), with noise for half a patch at each end."""
    return functional.pad(levels[:, 0], [0, 0, *[PATCH_FRAMES // 2] * 2], value=NOISE_LEVEL)


def _one_row_high(pictures: Tensor) -> Tensor:
    """(pictures, frames, bands) as channels-last images, the layout that convolves fastest."""
    return pictures[:, None].permute(0, 3, 1, 2)
