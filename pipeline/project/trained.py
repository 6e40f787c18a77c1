"""What the training stages share: their checkpoint, and how they store a result."""

import hashlib
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd

from fiveshot.core.devices import device_name, use_device
from fiveshot.core.model_file import ModelFile
from fiveshot.core.provenance import hash_loaded_code, stamp
from fiveshot.core.settings import Settings
from fiveshot.training.curves import write_curve
from fiveshot.training.loop import Run
from project import stage

CHECKPOINTS = stage.DATA / "checkpoints"


class Training:
    """`data` is the hash of the training data, and `inputs` stand for anything else read."""

    def __init__(
        self, name: str, settings: Settings, data: str, *inputs: object, curves: Path = stage.CURVES
    ) -> None:
        self._curve, seed = curves / f"{name}.csv", stage.param("seed")
        self._stamp = stamp({"seed": seed, **settings.model_dump(mode="json")}, {"training": data})
        causes = [value for key, value in self._stamp.items() if key != "commit"]
        causes += [hash_loaded_code(), *inputs]
        # Outside every DVC output, so that it survives a kill. Its name is all that it depends on.
        key = hashlib.sha256(repr(causes).encode()).hexdigest()
        self.run = Run(seed, CHECKPOINTS / name / f"{key}.pt", self._curve)
        use_device(stage.device())
        self._stamp["device"] = device_name()

    def finish(self, model: ModelFile, curve: pd.DataFrame, model_path: Path) -> None:
        # A weight generator is trained on top of a classifier, whose record it keeps.
        provenance = model.provenance | {
            "generator" if model.provenance else "training": self._stamp
        }
        replace(model, provenance=provenance).save(model_path)
        write_curve(self._curve, curve)
        if self.run.checkpoint:
            shutil.rmtree(self.run.checkpoint.parent, ignore_errors=True)
