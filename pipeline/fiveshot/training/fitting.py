"""Runs a learner under Lightning, on whatever hardware there is."""

import logging
import sys
import warnings
from typing import Any

import pandas as pd
import torch
from pytorch_lightning import Trainer

from fiveshot.core.devices import best_device, device_name, fast_format
from fiveshot.core.errors import InputError
from fiveshot.core.progress import progress
from fiveshot.training.curves import show_round
from fiveshot.training.loop import Learner, Run


def fit(learner: Learner[Any], run: Run, task: str) -> pd.DataFrame:
    """Train, leave the best round's weights in place, and return the curve."""
    if learner.steps == 0:
        return pd.DataFrame(columns=["step", "seconds", "loss", "held_out_loss"])
    steps_per_round = max(1, learner.steps // learner.loop.rounds)
    learner.steps -= learner.steps % steps_per_round
    if done := learner.begin(run):
        print(f"{task}: resuming after step {done} of {learner.steps}", file=sys.stderr)
    if not (done and learner.is_finished):
        print(f"{task}: {learner.steps} steps on {device_name()}", file=sys.stderr)
        learner.on_round = lambda: show_round(learner.curve, learner.steps, run.curve)
        with progress(task, learner.steps) as learner.on_step, warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="pytorch_lightning")
            learner.on_step(done)
            _train(learner, steps_per_round, is_resumed=done > 0)
    if learner.is_near_chance:
        advice = "train for longer, lower the learning rate, or check the labels"
        print(f"warning: {task}: the result is still near chance; {advice}", file=sys.stderr)
    learner.trained.load_state_dict(learner.best_weights)
    return pd.DataFrame(learner.curve)


def _devices(first: torch.device, count: int) -> int | list[int]:
    if first.type == "cpu":
        return count
    if first.index + count > (present := torch.cuda.device_count()):
        raise InputError(f"devices: {count} GPUs from {first} on are needed; there are {present}")
    return list(range(first.index, first.index + count))


def _train(learner: Learner[Any], steps_per_round: int, is_resumed: bool) -> None:
    for name in ("pytorch_lightning", "lightning_fabric"):
        logging.getLogger(name).setLevel(logging.WARNING)
    device, settings = best_device(), learner.loop
    trainer = Trainer(
        accelerator=device.type,
        devices=_devices(device, settings.devices),
        num_nodes=settings.nodes,
        strategy="ddp" if settings.devices * settings.nodes > 1 else "auto",
        use_distributed_sampler=False,
        precision="16-mixed" if fast_format(device.type) == torch.float16 else "32-true",
        # A CPU's kernels are deterministic as they are.
        deterministic=True if device.type == "cuda" else None,
        max_epochs=1,
        val_check_interval=steps_per_round,
        # The curve starts with the untrained network.
        num_sanity_val_steps=0 if is_resumed else -1,
        logger=False,
        enable_checkpointing=False,
        enable_progress_bar=False,
        enable_model_summary=False,
    )
    # Tiny gradients otherwise slow a CPU several times over.
    torch.set_flush_denormal(True)
    try:
        trainer.fit(learner)
    finally:
        torch.set_flush_denormal(False)
    if not trainer.is_global_zero:
        # Lightning started this copy of the script; the first one writes the outputs.
        sys.exit(0)
