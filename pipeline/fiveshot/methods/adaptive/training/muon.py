"""Muon: momentum whose update has its singular values flattened.

torch's own Muon takes neither convolution kernels nor biases, and Lightning steps one optimiser.
"""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import nn

MUON_MOMENTUM = 0.95
ADAM_MOMENTA = (0.9, 0.999)
# A layer with fewer outputs is a read-out, whose directions should not be equalised.
FEWEST_HIDDEN_UNITS = 8


class MuonWithAdam(torch.optim.Optimizer):
    """Muon for the weights of hidden layers, and Adam for everything else."""

    def __init__(self, parameters: Iterable[nn.Parameter], rate: float, decay: float) -> None:
        super().__init__(parameters, {"lr": rate, "weight_decay": decay})

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        loss = closure() if closure else None
        (group,) = self.param_groups
        with torch.no_grad():
            for weight in group["params"]:
                if weight.ndim > 1 and len(weight) >= FEWEST_HIDDEN_UNITS:
                    weight.mul_(1 - group["lr"] * group["weight_decay"])
                    update = _muon_update(weight.grad, self.state[weight])
                else:
                    update = _adam_update(weight.grad, self.state[weight])
                weight.sub_(update, alpha=group["lr"])
        return loss


def _adam_update(gradient: torch.Tensor, state: dict[str, Any]) -> torch.Tensor:
    count = state["count"] = state.get("count", 0) + 1
    mean, square = (
        state.setdefault(name, torch.zeros_like(gradient)).lerp_(value, 1 - keep)
        / (1 - keep**count)
        for name, value, keep in zip(
            ("mean", "square"), (gradient, gradient**2), ADAM_MOMENTA, strict=True
        )
    )
    return mean / (square.sqrt() + 1e-8)


def _muon_update(gradient: torch.Tensor, state: dict[str, Any]) -> torch.Tensor:
    momentum = state.setdefault("mean", torch.zeros_like(gradient)).lerp_(
        gradient, 1 - MUON_MOMENTUM
    )
    update = _orthogonalised(gradient.lerp(momentum, MUON_MOMENTUM).flatten(1))
    # Scaled to the size of an Adam update, so that one rate serves both.
    return update.view(gradient.shape) * 0.2 * max(update.shape) ** 0.5


def _orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    """Five Newton-Schulz steps towards the nearest semi-orthogonal matrix."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T.contiguous()
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        polynomial = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, polynomial, matrix, beta=3.4445)
    return matrix
