"""DFSL, first stage: the encoder and the cosine classifier of the base classes."""

import math

import numpy as np
import pandas as pd
import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor
from torch.nn.functional import cross_entropy

from fiveshot.core.model_file import ModelFile
from fiveshot.core.weights import channels_last, weights_of
from fiveshot.methods.dfsl.network import DfslNetwork, DfslSettings
from fiveshot.methods.patches.network.encoders import EncoderSettings
from fiveshot.methods.patches.training.events import (
    SHORTEST_FRAMES,
    EventBank,
    MaskingSettings,
    masked,
)
from fiveshot.training.fitting import fit
from fiveshot.training.loop import Learner, LoopSettings, Run


class ClassifierTraining(LoopSettings):
    features: str = "pcen"
    encoder: EncoderSettings = EncoderSettings(last_activation=False)
    epochs: PositiveFloat = 8
    """Patches drawn for each event in the training set."""
    batch: PositiveInt = 48
    masking: MaskingSettings = MaskingSettings()


def classification_figures(logits: Tensor, labels: Tensor) -> dict[str, Tensor]:
    accuracy = (logits.argmax(-1) == labels).float().mean()
    return {"loss": cross_entropy(logits, labels), "accuracy": accuracy}


class ClassifierLearner(Learner[tuple[Tensor, Tensor]]):
    def __init__(
        self, network: DfslNetwork, bank: EventBank, settings: ClassifierTraining, seed: int
    ) -> None:
        super().__init__(network, math.ceil(settings.epochs * bank.size / settings.batch), settings)
        self._banks, self._settings, self._seed = bank.split(), settings, seed
        self._fill = float(network.encoder.mean)
        self.network, self.chance = network, 1 / len(bank.names)

    def batch(self, number: int, held_out: bool) -> tuple[Tensor, Tensor]:
        rng, bank = np.random.default_rng([self._seed, held_out, number]), self._banks[held_out]
        classes = bank.balanced_classes(rng, self._settings.batch)
        # Detection gives short calls narrower patches, so training does too.
        width = int(rng.choice([SHORTEST_FRAMES, self._settings.encoder.frames]))
        patches = bank.draw(rng, classes, width)
        if not held_out:
            patches = masked(rng, patches, self._fill, self._settings.masking)
        return torch.from_numpy(patches), torch.from_numpy(classes)

    def measure(self, batch: tuple[Tensor, Tensor]) -> dict[str, Tensor]:
        patches, classes = batch
        logits = self.network.base_logits(self.network.encoder(patches))
        return classification_figures(logits, classes)


def train_classifier(
    bank: EventBank, settings: ClassifierTraining, run: Run
) -> tuple[ModelFile, pd.DataFrame]:
    torch.manual_seed(run.seed)
    layout = DfslSettings(encoder=settings.encoder, classes=len(bank.names))
    network = channels_last(DfslNetwork(layout))
    network.encoder.standardise(*bank.statistics())
    network.generator.requires_grad_(False)
    curve = fit(
        ClassifierLearner(network, bank, settings, run.seed), run, "Training the base classifier"
    )
    sections = {"features": bank.features.model_dump(), "network": layout.model_dump()}
    return ModelFile("dfsl", sections, weights_of(network)), curve
