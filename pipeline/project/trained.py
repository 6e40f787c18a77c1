"""What the training stages share: their checkpoint, and how they store a result."""

import hashlib
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd

from fiveshot.core.model_file import ModelFile
from fiveshot.core.outputs import write_text
from fiveshot.core.provenance import hash_loaded_code, stamp
from fiveshot.core.settings import Settings
from fiveshot.training.loop import Run
from project import stage

CHECKPOINTS = stage.DATA / "checkpoints"


class Training:
    """`data` is the hash of the training data, and `inputs` stand for anything else read."""

    def __init__(self, name: str, settings: Settings, data: str, *inputs: object) -> None:
        self._name, seed = name, stage.param("seed")
        self._stamp = stamp({"seed": seed, **settings.model_dump(mode="json")}, {"training": data})
        causes = [value for key, value in self._stamp.items() if key != "commit"]
        causes += [hash_loaded_code(), *inputs]
        # Outside every DVC output, so that it survives a kill. Its name is all that it depends on.
        key = hashlib.sha256(repr(causes).encode()).hexdigest()
        self.run = Run(seed, CHECKPOINTS / name / f"{key}.pt")

    def finish(
        self, model: ModelFile, curve: pd.DataFrame, model_path: Path, curves: Path = stage.CURVES
    ) -> None:
        # A weight generator is trained on top of a classifier, whose record it keeps.
        provenance = model.provenance | {
            "generator" if model.provenance else "training": self._stamp
        }
        replace(model, provenance=provenance).save(model_path)
        write_text(curves / f"{self._name}.csv", curve.to_csv(index=False, float_format="%.5g"))
        if self.run.checkpoint:
            shutil.rmtree(self.run.checkpoint.parent, ignore_errors=True)
