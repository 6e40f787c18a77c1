"""What every patch-based method is: an encoder, and a way to compare queries with a class."""

from abc import ABC, abstractmethod

from torch import Tensor, nn

from fiveshot.methods.patches.network.encoders import Encoder, EncoderSettings


class FewShotNetwork(nn.Module, ABC):
    def __init__(self, encoder: EncoderSettings) -> None:
        super().__init__()
        self.encoder = Encoder(encoder)

    def summarise(self, examples: Tensor) -> Tensor:
        """What is kept of one class's embeddings."""
        return examples.mean(0)

    @abstractmethod
    def affinity(self, summary: Tensor, queries: Tensor) -> Tensor:
        """How well each query fits one class; for most methods, its logit."""

    def probability(self, positives: Tensor, negatives: Tensor, queries: Tensor) -> Tensor:
        """The softmax between the target and the negatives, given their summaries."""
        return (self.affinity(positives, queries) - self.affinity(negatives, queries)).sigmoid()
