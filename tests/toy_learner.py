"""A linear model with dropout that notes its batches. As a script, it trains in two processes."""

import sys
from pathlib import Path

import torch

from fiveshot.methods.adaptive.training.muon import MuonWithAdam
from fiveshot.training.fitting import fit
from fiveshot.training.loop import Learner, LoopSettings, Run


class ToyLearner(Learner):
    def __init__(self, log, fail_at=None, **settings):
        torch.manual_seed(0)
        layers = torch.nn.Sequential(
            torch.nn.Linear(4, 8), torch.nn.Dropout(0.1), torch.nn.Linear(8, 1)
        )
        super().__init__(
            layers, 40, LoopSettings(**{"rounds": 4, "learning_rate": 0.05} | settings)
        )
        self.log_folder, self.fail_at = log, fail_at

    def optimiser(self):
        return MuonWithAdam(self.trained.parameters(), self.loop.learning_rate, 0.01)

    def batch(self, number, held_out):
        if not held_out:
            if number == self.fail_at:
                raise MemoryError
            with (self.log_folder / f"rank_{self.global_rank}").open("a") as log:
                print(number, file=log)
        return torch.randn(16, 4, generator=torch.Generator().manual_seed(number + 1000 * held_out))

    def measure(self, batch):
        return {"loss": (self.trained(batch)[:, 0] - batch.sum(1)).square().mean()}


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    curve = fit(ToyLearner(folder, devices=2), Run(0, folder / "checkpoint"), "Toy")
    with (folder / "finished").open("a") as file:
        print(curve["held_out_loss"].iloc[-1] / curve["held_out_loss"].iloc[0], file=file)
