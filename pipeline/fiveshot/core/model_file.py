"""The model file: a method's name, its settings and its weights."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from fiveshot.core import tensor_file
from fiveshot.core.errors import InputError
from fiveshot.core.outputs import write_bytes
from fiveshot.core.tensor_file import Tensors

FORMAT_VERSION = 3
METADATA_KEY = "fiveshot"
DESCRIPTION_TYPES = {"format_version": int, "method": str, "settings": dict, "provenance": dict}


@dataclass(frozen=True)
class ModelFile:
    method: str
    settings: dict[str, Any]
    """The sections `features` and `network`, then a system's `detection` and `decoding`."""
    tensors: Tensors
    provenance: dict[str, Any] = field(default_factory=dict)
    format_version: int = FORMAT_VERSION
    """An earlier format is migrated when its method is loaded."""

    @property
    def digest(self) -> str:
        """Changes with anything that can change a result."""
        return tensor_file.checksum([self.method, self.settings], self.tensors)

    @property
    def description(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in DESCRIPTION_TYPES}

    def save(self, path: Path) -> None:
        write_bytes(path, tensor_file.encode(METADATA_KEY, self.description, self.tensors))

    @classmethod
    def load(cls, path: Path) -> "ModelFile":
        return cls.checked(
            *tensor_file.read(path, METADATA_KEY, "model file", FORMAT_VERSION), path
        )

    @classmethod
    def checked(cls, description: dict[str, Any], tensors: Tensors, path: Path) -> "ModelFile":
        """Weights that are blank or not numbers would report every sound as absent."""
        damaged = f"{path}: the model is damaged;"
        for name, kind in DESCRIPTION_TYPES.items():
            if not isinstance(description.get(name), kind):
                raise InputError(f"{damaged} its {name} is missing or unreadable")
        for name in ("features", "network", "detection", "decoding"):
            if not isinstance(description["settings"].get(name, {}), dict):
                raise InputError(f"{damaged} its {name} settings are unreadable")
        for name, tensor in tensors.items():
            if not np.isfinite(tensor).all():
                raise InputError(f"{damaged} {name} holds values that are not numbers")
            if tensor.ndim > 1 and min(tensor.shape[:2]) > 1 and not tensor.any():
                raise InputError(f"{damaged} {name} is all zeros")
        return cls(tensors=tensors, **{name: description[name] for name in DESCRIPTION_TYPES})
