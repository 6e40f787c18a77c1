"""What the adaptive detector knows of one sound, and its form as plain data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from fiveshot.core.arrays import Floats
from fiveshot.detection.method import Target
from fiveshot.methods.adaptive.detection.encoding import LENGTH_STEP, Stretch, Tuning
from fiveshot.methods.adaptive.network.locator import AdaptiveNetwork, Head
from fiveshot.methods.adaptive.network.support import Support

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Record = TypeVar("Record", bound="DataclassInstance")


@dataclass(frozen=True)
class Fit:
    support: Support
    head: Head
    refined: Head

    def locate(self, network: AdaptiveNetwork, stretch: Stretch) -> tuple[Floats, Floats]:
        """The presence (frames,), from 0 to 1, and the extents (frames, 2)."""
        # Each new length is compiled and then kept, so memory would grow with the recording.
        count = len(stretch.encoded)
        frames = stretch.encoded[torch.arange(count + -count % LENGTH_STEP).clamp(max=count - 1)]
        cues = torch.cat([network.cues(self.head, self.support, frames), self.refined(frames)], 1)
        summary = torch.cat([self.head.summary, self.refined.summary])
        logits, extents = network.decode(cues[stretch.rows][None], summary[None])
        return logits[0].sigmoid().cpu().numpy() * stretch.is_encoded, extents[0].cpu().numpy()


@dataclass(frozen=True)
class Learnt:
    """It holds the support beside the heads, so that they can be fitted again with more."""

    tuning: Tuning
    fit: Fit
    presence: Tensor
    """(unlabelled frames,): what the first look made of each."""
    rival_features: Tensor
    """(rivals, size): sounds that were marked as negatives in recordings without shots."""
    density: float
    """The share of time that the target seems to fill."""

    @classmethod
    def of(cls, target: Target, device: torch.device) -> "Learnt":
        return _rebuilt(cls, target, device)

    def as_target(
        self, shot_seconds: Floats, band_hz: tuple[float, float] | None, shot_features: Floats
    ) -> Target:
        parts = dict(_flattened(self))
        tensors = {name: _stored(name, v) for name, v in parts.items() if isinstance(v, Tensor)}
        values = {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in parts.items()
            if name not in tensors
        }
        return Target(shot_seconds, band_hz, values, tensors, shot_features)


def with_common_limits(family: Sequence[Target]) -> list[Target]:
    """Each then listens wherever any of them would, so that one encoding serves all."""
    name = "tuning.quiet_limits"
    limits = np.min([target.tensors[name] for target in family], axis=0)
    return [replace(target, tensors=target.tensors | {name: limits}) for target in family]


def _flattened(record: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Every field of nested dataclasses, under a dotted name."""
    for field in fields(record):
        if is_dataclass(value := getattr(record, field.name)):
            yield from _flattened(value, f"{prefix}{field.name}.")
        else:
            yield prefix + field.name, value


def _stored(name: str, tensor: Tensor) -> NDArray[Any]:
    # These are nearly all of a target, and need no more than half precision.
    return np.ascontiguousarray(
        (tensor.half() if name.endswith(("embeddings", "features")) else tensor).cpu()
    )


def _rebuilt(kind: type[Record], target: Target, device: torch.device, prefix: str = "") -> Record:
    def part(name: str, hint: Any) -> Any:
        if isinstance(hint, type) and is_dataclass(hint):
            return _rebuilt(hint, target, device, f"{name}.")
        if hint is Tensor:
            tensor = torch.tensor(target.tensors[name], device=device)
            return tensor.float() if tensor.is_floating_point() else tensor
        return tuple(value) if isinstance(value := target.values[name], list) else value

    return kind(**{f.name: part(prefix + f.name, f.type) for f in fields(kind)})
