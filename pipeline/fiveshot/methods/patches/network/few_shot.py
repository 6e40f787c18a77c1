"""What every patch-based method is: an encoder, and a way to compare queries with a class."""

from abc import ABC, abstractmethod
from typing import Self

from torch import Tensor, nn

from fiveshot.core.devices import best_device
from fiveshot.core.tensor_file import Tensors
from fiveshot.core.weights import with_weights
from fiveshot.methods.patches.network.encoders import Encoder, EncoderSettings


class FewShotNetwork(nn.Module, ABC):
    def __init__(self, encoder: EncoderSettings) -> None:
        super().__init__()
        self.encoder = Encoder(encoder)

    def for_detection(self, weights: Tensors) -> Self:
        with_weights(self, weights).encoder.fold()
        return self.requires_grad_(False).eval().to(best_device())

    def summarise(self, examples: Tensor) -> Tensor:
        """What is kept of one class's embeddings, (examples, size)."""
        return examples.mean(0)

    @abstractmethod
    def affinity(self, summary: Tensor, queries: Tensor) -> Tensor:
        """(queries,): how well each of (queries, size) fits one class; mostly its logit."""

    def probability(self, positives: Tensor, negatives: Tensor, queries: Tensor) -> Tensor:
        """(queries,): the softmax between the target and the negatives, given their summaries."""
        return (self.affinity(positives, queries) - self.affinity(negatives, queries)).sigmoid()
