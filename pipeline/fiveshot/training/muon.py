"""Muon for convolutions: momentum whose update has its singular values flattened.

torch's own Muon takes matrices only, so it is given each kernel as a matrix view.
"""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import nn


class MuonWithAdam(torch.optim.AdamW):
    """Muon for the weights of hidden layers, and AdamW for everything else."""

    def __init__(self, parameters: Iterable[nn.Parameter], rate: float, decay: float) -> None:
        everything = list(parameters)
        hidden = [p for p in everything if p.ndim > 1 and len(p) >= 8]
        rest = [p for p in everything if p.ndim <= 1 or len(p) < 8]
        super().__init__([{"params": rest}, {"params": hidden}], rate, weight_decay=0, foreach=True)
        self._decay = decay

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        loss = closure() if closure else None
        group = self.param_groups[1]
        with torch.no_grad():
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                momentum.lerp_(weight.grad, 0.05)
                update = _orthogonalised(weight.grad.lerp(momentum, 0.95).flatten(1))
                # Scaled to the size of an Adam update, so that one rate serves both.
                scale = 0.2 * max(update.shape) ** 0.5
                weight.mul_(1 - group["lr"] * self._decay)
                weight.add_(update.view(weight.shape), alpha=-group["lr"] * scale)
                weight.grad = None
        super().step()
        return loss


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
