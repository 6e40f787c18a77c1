"""The four metric-based methods that Wang et al. 2020 compare."""

import math
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

from fiveshot.core.model_file import ModelFile
from fiveshot.core.settings import Settings
from fiveshot.methods.patches.network.encoders import EncoderSettings
from fiveshot.methods.patches.network.few_shot import FewShotNetwork

MetricMethod = Literal["protonet", "matching", "relation", "siamese", "official"]
RELATION_CHANNELS = 48
RELATION_UNITS = 8
TRIPLET_MARGIN = 1.0


class MetricSettings(Settings):
    encoder: EncoderSettings


class MetricNetwork(FewShotNetwork):
    def episode_logits(self, support: Tensor, queries: Tensor) -> Tensor:
        """(queries, ways), for a support of (ways, shots, size) and queries of (queries, size)."""
        return torch.stack([self.affinity(self.summarise(shots), queries) for shots in support], 1)

    def loss(self, logits: Tensor, labels: Tensor) -> Tensor:
        return functional.cross_entropy(logits, labels)


class OfficialNetwork(MetricNetwork):
    """Squared Euclidean distance to the class mean."""

    def affinity(self, summary: Tensor, queries: Tensor) -> Tensor:
        return -(queries - summary).square().sum(1)


class PrototypicalNetwork(OfficialNetwork):
    """The same, scaled so that a large embedding does not saturate the softmax from the start."""

    def affinity(self, summary: Tensor, queries: Tensor) -> Tensor:
        return super().affinity(summary, queries) / math.sqrt(queries.shape[1])


class MatchingNetwork(MetricNetwork):
    """Softmax attention over the cosine to every example."""

    def __init__(self, encoder: EncoderSettings) -> None:
        super().__init__(encoder)
        self.scale = nn.Parameter(torch.tensor(10.0))

    def summarise(self, examples: Tensor) -> Tensor:
        return functional.normalize(examples, dim=1)

    def affinity(self, summary: Tensor, queries: Tensor) -> Tensor:
        # The mean attention, not its sum, or 200 negatives would outvote five shots.
        similarity = self.scale * functional.normalize(queries, dim=1) @ summary.T
        return similarity.logsumexp(1) - math.log(len(summary))


class RelationNetwork(MetricNetwork):
    """A learnt comparison of the class's mean feature map with the query's, from 0 to 1."""

    def __init__(self, encoder: EncoderSettings) -> None:
        super().__init__(encoder)
        cells = math.prod(encoder.pooled)
        read_out = nn.Linear(RELATION_UNITS, 1)
        # Most pairs are unrelated; learning that first would silence the hidden units.
        nn.init.constant_(read_out.bias, -2)
        self.relation = nn.Sequential(
            nn.Unflatten(1, (-1, *encoder.pooled)),
            nn.Conv2d(2 * self.encoder.size // cells, RELATION_CHANNELS, 3, padding=1),
            nn.GroupNorm(1, RELATION_CHANNELS),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(RELATION_CHANNELS * cells, RELATION_UNITS),
            nn.LeakyReLU(),
            read_out,
        )

    def affinity(self, summary: Tensor, queries: Tensor) -> Tensor:
        pairs = torch.cat([summary.expand_as(queries), queries], dim=1)
        return self.relation(pairs)[:, 0].sigmoid()

    def probability(self, positives: Tensor, negatives: Tensor, queries: Tensor) -> Tensor:
        return (1 + self.affinity(positives, queries) - self.affinity(negatives, queries)) / 2

    def loss(self, logits: Tensor, labels: Tensor) -> Tensor:
        return functional.mse_loss(logits, functional.one_hot(labels, logits.shape[1]).float())


class SiameseNetwork(MetricNetwork):
    """L1 distance, trained on triplets: a query, an example of its class, and one of another."""

    def affinity(self, summary: Tensor, queries: Tensor) -> Tensor:
        # Scaled so that the margin means the same for any size of embedding.
        return -(queries - summary).abs().sum(1) / math.sqrt(queries.shape[1])

    def loss(self, logits: Tensor, labels: Tensor) -> Tensor:
        is_own = functional.one_hot(labels, logits.shape[1]).bool()
        return (TRIPLET_MARGIN + logits - logits[is_own][:, None]).relu()[~is_own].mean()


METRIC_NETWORKS: dict[str, type[MetricNetwork]] = {
    "protonet": PrototypicalNetwork,
    "matching": MatchingNetwork,
    "relation": RelationNetwork,
    "siamese": SiameseNetwork,
    "official": OfficialNetwork,
}


def load_network(model: ModelFile) -> MetricNetwork:
    layout = MetricSettings.parse(model.settings.get("network"), "network")
    return METRIC_NETWORKS[model.method](layout.encoder).for_detection(model.tensors)
