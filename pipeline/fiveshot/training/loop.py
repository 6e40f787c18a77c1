"""The one training loop: rounds of steps, each followed by a check on held-out batches.

Batch number i depends only on the seed and on i, so a run is the same on any number of loaders.
"""

import copy
import io
import math
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
import torch
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from pytorch_lightning import LightningModule
from pytorch_lightning.utilities.types import OptimizerLRScheduler
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from fiveshot.core.outputs import replacing
from fiveshot.core.progress import Advance, ignore
from fiveshot.core.settings import Settings

Batch = TypeVar("Batch")

WARM_UP_SHARE = 0.02
COOL_DOWN_SHARE = 0.7
# A run has learnt next to nothing if it went less than this share of the way to perfection.
LEAST_PROGRESS = 0.1


class LoopSettings(Settings):
    learning_rate: PositiveFloat = 0.001
    weight_decay: NonNegativeFloat = 0
    rounds: PositiveInt = 8
    held_out_batches: PositiveInt = 4
    patience: PositiveInt | None = None
    """Stop after this many rounds without a better held-out result."""
    loader_workers: NonNegativeInt = 0
    devices: PositiveInt = 1
    """GPUs, or else CPU processes, on each node. Each draws its own batch for every step."""
    nodes: PositiveInt = 1


@dataclass(frozen=True)
class Run:
    seed: int
    checkpoint: Path | None = None
    """Written after every round, and resumed from if it exists."""
    curve: Path | None = None
    """Written after every round, so that it can be plotted meanwhile."""


class Learner(LightningModule, ABC, Generic[Batch]):
    """A method's part of training: its batches and its loss. The best round's weights are kept."""

    is_fine_tuning = False
    """If so the starting weights compete too, and further training cannot make them worse."""

    chance: float | None = None
    """The accuracy of guessing, for a learner that measures accuracy."""

    def __init__(self, network: nn.Module, steps: int, settings: LoopSettings) -> None:
        super().__init__()
        self.trained, self.steps, self.loop = network, steps, settings
        self.curve: list[dict[str, float]] = []
        self.best_weights = copy.deepcopy(network.state_dict())
        self.on_step: Advance = ignore
        self.on_round: Callable[[], None] | None = None
        self._measured: dict[str, list[Tensor]] = defaultdict(list)
        self._run, self._first_step, self._started = Run(0), 0, time.monotonic()
        self._optimiser_state: dict[str, Any] | None = None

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
            done = (self._first_step + step + 0.5) / self.steps
            return max(0, min(done / WARM_UP_SHARE, 1, (1 - done) / COOL_DOWN_SHARE))

        optimiser = self.optimiser()
        if self._optimiser_state:
            optimiser.load_state_dict(self._optimiser_state)
        schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, rate)
        return {"optimizer": optimiser, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}

    def train_dataloader(self) -> DataLoader[Batch]:
        ranks = self.trainer.world_size
        numbers = range(self._first_step * ranks + self.global_rank, self.steps * ranks, ranks)
        return self._loader(numbers, held_out=False)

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
        # Dropout follows the step, so that a resumed run repeats an uninterrupted one.
        position = [self._run.seed, self._first_step + self.global_step, self.global_rank]
        torch.manual_seed(int(np.random.SeedSequence(position).generate_state(1)[0]))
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
        # Averaged over processes, so that all of them take the same decisions.
        means = {
            name: float(self.trainer.strategy.reduce(torch.stack(values).mean()))
            for name, values in self._measured.items()
        }
        self._measured.clear()
        step, seconds = self._first_step + self.global_step, time.monotonic() - self._started
        self.curve.append({"step": step, "seconds": seconds, **means})
        if self._rounds_since_best() == 0:
            self.best_weights = copy.deepcopy(self.trained.state_dict())
        self.trainer.should_stop = self.is_finished
        if self._run.checkpoint and step and self.trainer.is_global_zero:
            state = {
                "weights": self.trained.state_dict(),
                "best_weights": self.best_weights,
                "optimiser": self.trainer.optimizers[0].state_dict(),
                "curve": self.curve,
            }
            # Through a buffer, since torch reports a full disk as a corrupt archive.
            torch.save(state, content := io.BytesIO())
            with replacing(self._run.checkpoint) as partial:
                partial.write_bytes(content.getbuffer())
        if self.on_round and self.trainer.is_global_zero:
            self.on_round()

    def __getstate__(self) -> dict[str, Any]:
        """A spawned loader gets a copy, which only makes batches."""
        return super().__getstate__() | {"on_step": ignore, "on_round": None, "_measured": {}}

    def begin(self, run: Run) -> int:
        """Take up the run's checkpoint if it has one, and return the steps already done."""
        self._run, self._started = run, time.monotonic()
        if run.checkpoint and run.checkpoint.is_file():
            state = torch.load(run.checkpoint, map_location="cpu", weights_only=True)
            self.trained.load_state_dict(state["weights"])
            self.best_weights, self.curve = state["best_weights"], state["curve"]
            self._optimiser_state, self._first_step = (
                state["optimiser"],
                int(self.curve[-1]["step"]),
            )
            self._started -= self.curve[-1]["seconds"]
        return self._first_step

    def _rounds_since_best(self) -> int:
        errors = [
            self.error(r) if r["step"] or self.is_fine_tuning else math.inf for r in self.curve
        ]
        return errors[::-1].index(min(errors))

    @property
    def is_finished(self) -> bool:
        is_stale = self._rounds_since_best() >= (self.loop.patience or math.inf)
        return is_stale or self.curve[-1]["step"] >= self.steps

    @property
    def is_near_chance(self) -> bool:
        first, last = self.curve[0], self.curve[-1]
        if self.chance is not None:
            return not last["accuracy"] > self.chance + LEAST_PROGRESS * (1 - self.chance)
        has_fallen = last["held_out_loss"] < (1 - LEAST_PROGRESS) * first["held_out_loss"]
        return not (has_fallen or self.is_fine_tuning)


class _Batches(Dataset[Batch]):
    def __init__(self, learner: Learner[Batch], held_out: bool) -> None:
        self._learner, self._held_out = learner, held_out

    def __getitem__(self, number: int) -> Batch:
        return self._learner.batch(number, self._held_out)
