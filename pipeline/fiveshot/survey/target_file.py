"""What was learnt of one or more labelled sounds, and the `.fiveshot` file that keeps it.

The file holds its own copy of the model, so it finds the same events whatever a later release
bundles. It holds no audio and no paths.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fiveshot.core import tensor_file
from fiveshot.core.arrays import Flags, Floats
from fiveshot.core.errors import InputError
from fiveshot.core.model_file import ModelFile
from fiveshot.core.ownership import OwnFiles
from fiveshot.core.tensor_file import Tensors, below, prefixed
from fiveshot.core.wording import counted
from fiveshot.detection.method import Target
from fiveshot.tables.names import key

FORMAT_VERSION = 1
METADATA_KEY = "fiveshot target"
# Beyond this multiple of its lowest frequency, a call may be mere overtones.
FUNDAMENTAL_SPAN = 1.5
MARK_TYPES = {
    "Name": "str",
    "Identity": "str",
    "Label": "str",
    "Channel": "int",
    "IsPositive": "bool",
    "IsComplete": "bool",
    **dict.fromkeys(["Starttime", "Endtime", "LowFreq", "HighFreq", "PeakFreq", "SNR"], "float"),
}


@dataclass(frozen=True)
class Judged:
    """One label's candidates that a person said yes or no to."""

    features: Floats
    """(verdicts, size)."""
    scores: Floats
    """(verdicts,): the detector's own."""
    is_call: Flags

    def joined(self, later: "Judged") -> "Judged":
        """A sound that was judged twice keeps its later verdict."""
        again = {row.tobytes() for row in later.features}
        is_kept = np.array([row.tobytes() not in again for row in self.features], bool)
        pairs = zip(vars(self).values(), vars(later).values(), strict=True)
        return Judged(*(np.concatenate([own[is_kept], more]) for own, more in pairs))


@dataclass(frozen=True, eq=False)
class TargetFile:
    model: ModelFile = field(repr=False)
    targets: dict[str, Target] = field(repr=False)
    """By label, which is empty if the shots had none."""
    marks: pd.DataFrame = field(repr=False)
    """Every example, in the columns of `MARK_TYPES`. Channel 0 is the mix of all."""
    channel: int | None = None
    """The one that the shots were marked in, if they name one."""
    judged: dict[str, Judged] = field(default_factory=dict, repr=False)
    paths: dict[str, Path] = field(default_factory=dict, repr=False)
    """Where the examples' recordings are, by identity. This is not saved."""

    @property
    def shots(self) -> pd.DataFrame:
        return self.marks[self.marks["IsPositive"]]

    @cached_property
    def bands_hz(self) -> dict[str, tuple[float, float]]:
        """For each label, the frequencies that its typical shot fills."""
        typical = self.shots.groupby("Label")[["LowFreq", "HighFreq"]].median()
        return {str(label): (low, high) for label, low, high in typical.itertuples()}

    @cached_property
    def needed_hz(self) -> dict[str, float]:
        """What a recording must reach to hold the call: its peak, and half of its lowest part."""
        peaks = self.shots.groupby("Label")["PeakFreq"].median().fillna(0)
        return {
            label: max(peaks[label], min((low + high) / 2, FUNDAMENTAL_SPAN * low))
            for label, (low, high) in self.bands_hz.items()
        }

    @property
    def verdict_count(self) -> int:
        return sum(len(judged.is_call) for judged in self.judged.values())

    @property
    def model_name(self) -> str:
        return f"{self.model.method} {self.model.digest[:8]}"

    @cached_property
    def digest(self) -> str:
        """Changes with anything that can change a search's candidates, which verdicts cannot."""
        description, tensors = self._contents()
        del description["model"]["provenance"]
        searching = {name: t for name, t in tensors.items() if not name.startswith("judged")}
        return tensor_file.checksum(description, searching)

    def only(self, label: str | None) -> "TargetFile":
        """With one of its labels, or with all."""
        if label is None:
            return self
        if not (names := [name for name in self.targets if key(name) == key(label)]):
            known = ", ".join(map(repr, self.targets))
            raise InputError(f"the target has no label {label!r}; it has {known}")
        return replace(
            self,
            targets={name: self.targets[name] for name in names},
            marks=self.marks[self.marks["Label"].isin(names)],
            judged={name: self.judged[name] for name in names if name in self.judged},
        )

    def __str__(self) -> str:
        labels = ", ".join(filter(None, self.targets))
        counts = [
            counted(len(self.shots), "example") + (f" of {labels}" if labels else ""),
            counted(len(self.marks) - len(self.shots), "negative"),
        ]
        if self.verdict_count:
            counts.append(counted(self.verdict_count, "verdict"))
        recordings = counted(self.marks["Identity"].nunique(), "recording")
        return f"{', '.join(counts)}, from {recordings}; model {self.model_name}"

    def save(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """A file that fiveshot did not write is replaced only with `force`."""
        files = OwnFiles(path := Path(path), force=force)
        files.check([path], self.paths.values())
        files.write(path, self.encode())

    def encode(self) -> bytes:
        return tensor_file.encode(METADATA_KEY, *self._contents())

    def _contents(self) -> tuple[dict[str, Any], Tensors]:
        tensors, labels = prefixed("model.", self.model.tensors), []
        for number, (label, target) in enumerate(self.targets.items()):
            labels.append({"label": label, "band_hz": target.band_hz, "values": target.values})
            tensors |= prefixed(f"target{number}.", target.tensors)
            shots = {"seconds": target.shot_seconds, "features": target.shot_features}
            tensors |= prefixed(f"shots{number}.", shots)
            if label in self.judged:
                tensors |= prefixed(f"judged{number}.", vars(self.judged[label]))
        description = {
            "format_version": FORMAT_VERSION,
            "model": self.model.description,
            "labels": labels,
            "marks": self.marks.replace(np.nan, None).to_dict("list"),
            "channel": self.channel,
        }
        return description, tensors

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "TargetFile":
        path = Path(path)
        description, tensors = tensor_file.read(path, METADATA_KEY, "target", FORMAT_VERSION)
        targets, judged = {}, {}
        try:
            model = ModelFile.checked(description["model"], below("model.", tensors), path)
            for number, entry in enumerate(description["labels"]):
                shots, band_hz = below(f"shots{number}.", tensors), entry["band_hz"]
                targets[entry["label"]] = Target(
                    shots["seconds"],
                    band_hz and tuple(band_hz),
                    entry["values"],
                    below(f"target{number}.", tensors),
                    shots["features"],
                )
                if verdicts := below(f"judged{number}.", tensors):
                    judged[entry["label"]] = Judged(**verdicts)
            marks = pd.DataFrame(description["marks"])[list(MARK_TYPES)].astype(MARK_TYPES)
            return cls(model, targets, marks, description["channel"], judged)
        except (KeyError, TypeError, AttributeError):
            raise InputError(f"{path}: the target is damaged; part of it is missing") from None
