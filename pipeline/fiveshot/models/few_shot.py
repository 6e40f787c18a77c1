"""What every patch-based method is: an encoder, and a way to compare with a support set."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from torch import Tensor, nn

from fiveshot.models.encoders import Encoder, EncoderSettings


class FewShotNetwork(nn.Module, ABC):
    def __init__(self, encoder: EncoderSettings) -> None:
        super().__init__()
        self.encoder = Encoder(encoder)

    def summarise(self, examples: Tensor) -> Tensor:
        """What is kept of one class's embeddings."""
        return examples.mean(0)

    @abstractmethod
    def logits(self, classes: Sequence[Tensor], queries: Tensor) -> Tensor:
        """(queries, classes), given each class's summary."""

    def probability(self, positives: Tensor, negatives: Tensor, queries: Tensor) -> Tensor:
        """How likely each query is to be the target, given the two summaries."""
        return self.logits([positives, negatives], queries).softmax(1)[:, 0]
