"""Dynamic few-shot learning (Gidaris and Komodakis 2018), as Wu and Long 2022 apply it."""

from typing import Literal

import torch
from pydantic import PositiveInt
from torch import Tensor, nn
from torch.nn.functional import normalize

from fiveshot.core.settings import Settings
from fiveshot.methods.patches.network.encoders import EncoderSettings
from fiveshot.methods.patches.network.few_shot import FewShotNetwork

Attention = Literal["per_example", "mean_feature"]


class DfslSettings(Settings):
    encoder: EncoderSettings
    classes: PositiveInt
    attention: Attention = "per_example"


def cosine(first: Tensor, second: Tensor) -> Tensor:
    """(..., n, size) and (m, size) to (..., n, m)."""
    return normalize(first, dim=-1) @ normalize(second, dim=-1).mT


def _class_table(classes: int, size: int) -> nn.Parameter:
    return nn.Parameter(torch.randn(classes, size) * (2 / size) ** 0.5)


class WeightGenerator(nn.Module):
    """Equations 1 and 2 of the report: a classification weight from a few examples."""

    def __init__(self, classes: int, size: int, attention: Attention) -> None:
        super().__init__()
        self._attention = attention
        self.phi_average = nn.Parameter(torch.ones(size))
        self.phi_attended = nn.Parameter(torch.ones(size))
        self.phi_query = nn.Parameter(torch.eye(size) + 0.001 * torch.randn(size, size))
        self.keys = _class_table(classes, size)
        self.sharpness = nn.Parameter(torch.tensor(10.0))

    def forward(self, examples: Tensor, base_weights: Tensor, visible: Tensor | slice) -> Tensor:
        """(..., examples, size) to (..., size), attending to the `visible` base classes only."""
        features = normalize(examples, dim=-1)
        average = features.mean(-2, keepdim=True)
        queries = (features if self._attention == "per_example" else average) @ self.phi_query.T
        attention = (self.sharpness * cosine(queries, self.keys[visible])).softmax(-1)
        attended = (attention @ normalize(base_weights[visible], dim=-1)).mean(-2)
        return self.phi_average * average.squeeze(-2) + self.phi_attended * attended


class DfslNetwork(FewShotNetwork):
    def __init__(self, settings: DfslSettings) -> None:
        super().__init__(settings.encoder)
        self.base_weights = _class_table(settings.classes, self.encoder.size)
        self.scale = nn.Parameter(torch.tensor(10.0))
        self.generator = WeightGenerator(settings.classes, self.encoder.size, settings.attention)

    def base_logits(self, embeddings: Tensor) -> Tensor:
        """(batch, size) to (batch, classes)."""
        return self.scale * cosine(embeddings, self.base_weights)

    def episode_logits(self, support: Tensor, remaining: Tensor, queries: Tensor) -> Tensor:
        """(queries, classes): the novel ones of (ways, shots, size), then those `remaining`."""
        novel = self.generator(support, self.base_weights, remaining)
        return self.scale * cosine(queries, torch.cat([novel, self.base_weights[remaining]]))

    def summarise(self, examples: Tensor) -> Tensor:
        return self.generator(examples, self.base_weights, slice(None))

    def affinity(self, summary: Tensor, queries: Tensor) -> Tensor:
        return self.scale * cosine(queries, summary[None])[:, 0]
