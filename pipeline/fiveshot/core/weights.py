"""Moves weights between networks and the model file."""

from typing import Any, TypeVar

import torch
from numpy.typing import NDArray
from torch import nn

from fiveshot.core.errors import InputError

Network = TypeVar("Network", bound=nn.Module)


def weights_of(network: nn.Module) -> dict[str, NDArray[Any]]:
    return {name: value.cpu().contiguous().numpy() for name, value in network.state_dict().items()}


def with_weights(network: Network, weights: dict[str, NDArray[Any]]) -> Network:
    try:
        network.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
    except RuntimeError:
        raise InputError("the stored weights do not fit a network with these settings") from None
    return channels_last(network)


def channels_last(network: Network) -> Network:
    """The layout in which convolutions run fastest."""
    for parameter in network.parameters():
        if parameter.ndim == 4:
            parameter.data = parameter.data.contiguous(memory_format=torch.channels_last)
    return network
