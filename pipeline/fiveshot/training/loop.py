"""The one training loop: rounds of steps, each followed by a check on held-out batches.

Batch number i depends only on the seed and on i, so a run is the same on any number of loaders.
"""

import copy
import logging
import math
import warnings
from abc import ABC, abstractmethod
from collections import defaultdict
from typing import Any, Generic, TypeVar

import pandas as pd
import torch
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from pytorch_lightning import LightningModule, Trainer
from pytorch_lightning.utilities.types import OptimizerLRScheduler
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from fiveshot.models.precision import best_device, fast_format
from fiveshot.progress import Advance, ignore, progress
from fiveshot.settings import Settings

Batch = TypeVar("Batch")

WARM_UP_SHARE = 0.02
COOL_DOWN_SHARE = 0.7


class LoopSettings(Settings):
    learning_rate: PositiveFloat = 0.001
    weight_decay: NonNegativeFloat = 0
    rounds: PositiveInt = 8
    held_out_batches: PositiveInt = 4
    patience: PositiveInt | None = None
    """Stop after this many rounds without a better held-out result."""
    loader_workers: NonNegativeInt = 0


class Learner(LightningModule, ABC, Generic[Batch]):
    """A method's part of training: its batches and its loss. The best round's weights are kept."""

    is_fine_tuning = False
    """If so the starting weights compete too, and further training cannot make them worse."""

    def __init__(self, network: nn.Module, steps: int, settings: LoopSettings) -> None:
        super().__init__()
        self.trained, self.steps, self.loop = network, steps, settings
        self.curve: list[dict[str, float]] = []
        self.best_weights = copy.deepcopy(network.state_dict())
        self.on_step: Advance = ignore
        self._measured: dict[str, list[Tensor]] = defaultdict(list)

    @abstractmethod
    def batch(self, number: int, held_out: bool) -> Batch: ...

    @abstractmethod
    def measure(self, batch: Batch) -> dict[str, Tensor]:
        """`loss`, and any other figures for the training curve."""

    def error(self, figures: dict[str, float]) -> float:
        """What the best round has least of."""
        return figures["held_out_loss"]

    def optimiser(self) -> torch.optim.Optimizer:
        parameters = [p for p in self.trained.parameters() if p.requires_grad]
        return torch.optim.AdamW(
            parameters, self.loop.learning_rate, weight_decay=self.loop.weight_decay, fused=True
        )

    def configure_optimizers(self) -> OptimizerLRScheduler:
        def rate(step: int) -> float:
            done = (step + 0.5) / self.steps
            return max(0, min(done / WARM_UP_SHARE, 1, (1 - done) / COOL_DOWN_SHARE))

        optimiser = self.optimiser()
        schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, rate)
        return {"optimizer": optimiser, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}

    def train_dataloader(self) -> DataLoader[Batch]:
        return self._loader(range(self.steps), held_out=False)

    def val_dataloader(self) -> DataLoader[Batch]:
        return self._loader(range(self.loop.held_out_batches), held_out=True)

    def _loader(self, numbers: range, held_out: bool) -> DataLoader[Batch]:
        return DataLoader(
            _Batches(self, held_out),
            batch_size=None,
            sampler=numbers,
            num_workers=0 if held_out else self.loop.loader_workers,
        )

    def training_step(self, batch: Batch) -> Tensor:
        self.on_step(1)
        return self._record(batch, "")

    def validation_step(self, batch: Batch) -> Tensor:
        return self._record(batch, "held_out_")

    def _record(self, batch: Batch, prefix: str) -> Tensor:
        # Networks choose for themselves which layers may lose precision.
        with torch.autocast(self.device.type, enabled=False):
            figures = self.measure(batch)
        for name, value in figures.items():
            self._measured[prefix + name].append(value.detach())
        return figures["loss"]

    def on_validation_epoch_end(self) -> None:
        means = {name: float(torch.stack(values).mean()) for name, values in self._measured.items()}
        self._measured.clear()
        self.curve.append({"step": self.global_step, **means})
        errors = [
            self.error(r) if r["step"] or self.is_fine_tuning else math.inf for r in self.curve
        ]
        rounds_since_best = errors[::-1].index(min(errors))
        if rounds_since_best == 0:
            self.best_weights = copy.deepcopy(self.trained.state_dict())
        self.trainer.should_stop = rounds_since_best >= (self.loop.patience or math.inf)


class _Batches(Dataset[Batch]):
    def __init__(self, learner: Learner[Batch], held_out: bool) -> None:
        self._learner, self._held_out = learner, held_out

    def __getitem__(self, number: int) -> Batch:
        return self._learner.batch(number, self._held_out)


def fit(learner: Learner[Any], task: str) -> pd.DataFrame:
    """Train on a GPU if there is one, leave the best weights in place, and return the curve."""
    if learner.steps == 0:
        return pd.DataFrame(columns=["step", "loss", "held_out_loss"])
    rounds = min(learner.loop.rounds, learner.steps)
    learner.steps -= learner.steps % rounds
    logging.getLogger("pytorch_lightning").setLevel(logging.WARNING)
    device = best_device().type
    trainer = Trainer(
        accelerator=device,
        devices=1,
        precision="16-mixed" if fast_format(device) == torch.float16 else "32-true",
        max_epochs=1,
        val_check_interval=learner.steps // rounds,
        num_sanity_val_steps=-1,
        logger=False,
        enable_checkpointing=False,
        enable_progress_bar=False,
        enable_model_summary=False,
    )
    with progress(task, learner.steps) as learner.on_step, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="pytorch_lightning")
        # Tiny gradients otherwise slow a CPU several times over.
        torch.set_flush_denormal(True)
        try:
            trainer.fit(learner)
        finally:
            torch.set_flush_denormal(False)
    learner.trained.load_state_dict(learner.best_weights)
    return pd.DataFrame(learner.curve)
