"""The model file: tensors and plain settings in one safetensors file. Loading it runs no code."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from fiveshot.core.errors import InputError
from fiveshot.core.outputs import replacing

FORMAT_VERSION = 1
# One key, because safetensors writes several in an order that changes from run to run.
METADATA_KEY = "fiveshot"


@dataclass(frozen=True)
class ModelFile:
    method: str
    settings: dict[str, Any]
    """The sections `features` and `network`, then a system's `detection` and `decoding`."""
    tensors: dict[str, NDArray[Any]]
    provenance: dict[str, Any] = field(default_factory=dict)

    @property
    def digest(self) -> str:
        """Changes with anything that can change a result."""
        digest = hashlib.sha256(repr((self.method, self.settings)).encode())
        for _, tensor in sorted(self.tensors.items()):
            digest.update(tensor.tobytes())
        return digest.hexdigest()

    def save(self, path: Path) -> None:
        description = {
            "format_version": FORMAT_VERSION,
            "method": self.method,
            "settings": self.settings,
            "provenance": self.provenance,
        }
        with replacing(path) as partial:
            partial.write_bytes(save(self.tensors, {METADATA_KEY: json.dumps(description)}))

    @classmethod
    def load(cls, path: Path) -> "ModelFile":
        if not path.is_file():
            raise InputError(f"{path}: no such model file")
        try:
            with safe_open(path, "numpy") as file:
                description = json.loads((file.metadata() or {})[METADATA_KEY])
                tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        except (SafetensorError, KeyError):
            raise InputError(f"{path}: not a fiveshot model file, or not all of one") from None
        if description["format_version"] > FORMAT_VERSION:
            raise InputError(f"{path}: written by a newer fiveshot; upgrade to read it")
        return cls(
            description["method"], description["settings"], tensors, description["provenance"]
        )
