"""The container of stored files: arrays, and JSON that describes them. Loading runs no code."""

import hashlib
import json
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from fiveshot.core.errors import InputError

Tensors: TypeAlias = dict[str, NDArray[Any]]


def checksum(description: object, tensors: Tensors) -> str:
    digest = hashlib.sha256(json.dumps(description, sort_keys=True).encode())
    for name, tensor in sorted(tensors.items()):
        digest.update(name.encode())
        digest.update(tensor.tobytes())
    return digest.hexdigest()


def encode(key: str, description: dict[str, Any], tensors: Tensors) -> bytes:
    """`key` says what kind of file it is."""
    description = json.loads(json.dumps(description))
    sealed = description | {"sha256": checksum(description, tensors)}
    contiguous = {name: np.require(tensor, requirements="C") for name, tensor in tensors.items()}
    # One key, because safetensors writes several in an order that changes from run to run.
    return save(contiguous, {key: json.dumps(sealed)})


def read(path: Path, key: str, kind: str, newest: int) -> tuple[dict[str, Any], Tensors]:
    """A file's description and arrays. `kind` names it in errors; `newest` is today's format."""
    if not path.is_file():
        raise InputError(f"{path}: no such {kind}")
    try:
        with safe_open(path, "numpy") as file:
            description = json.loads((file.metadata() or {})[key])
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if description["format_version"] < 1:
            raise ValueError
        if description["format_version"] > newest:
            raise InputError(f"{path}: written by a newer fiveshot; upgrade to read it")
    except InputError:
        raise
    except (SafetensorError, KeyError, TypeError, ValueError):
        raise InputError(f"{path}: not a fiveshot {kind}, or not all of one") from None
    # Model files of format 1 have no checksum.
    if (stated := description.pop("sha256", None)) and stated != checksum(description, tensors):
        raise InputError(f"{path}: the {kind} is damaged; its checksum does not match")
    return description, tensors


def below(prefix: str, tensors: Tensors) -> Tensors:
    """The arrays whose names start with the prefix, without it."""
    return {n.removeprefix(prefix): t for n, t in tensors.items() if n.startswith(prefix)}


def prefixed(prefix: str, tensors: Tensors) -> Tensors:
    return {prefix + name: tensor for name, tensor in tensors.items()}
