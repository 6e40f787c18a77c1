"""Trains the bundled detector, on simulation alone. Not a stage: `make weights`.

Training continues from the weights of release 0.2.0, which a stored target holds.
"""

from dataclasses import replace
from pathlib import Path

import torch

from fiveshot.core.model_file import ModelFile
from fiveshot.core.provenance import hash_loaded_code, stamp
from fiveshot.detection.decoding import DecodingSettings
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from fiveshot.methods.adaptive.network.locator import AdaptiveNetwork
from fiveshot.methods.adaptive.training.learner import AdaptiveTraining, train_adaptive
from fiveshot.survey.target_file import TargetFile
from fiveshot.training.loop import Run
from project import stage
from project.trained import CHECKPOINTS

EARLIER_TARGET = Path(__file__).parents[2] / "tests/stored/target_1/peep.fiveshot"
SEED = 1
RECIPE = AdaptiveTraining(steps=10_000, learning_rate=0.0008, rounds=5, loader_workers=1)
DECODING = DecodingSettings(threshold=0.5, merge_gap=None, shortest=0)


def with_fewer_bands(model: ModelFile) -> ModelFile:
    """Only one tensor depends on their number: an embedding, whose lowest bands are dropped."""
    size = AdaptiveNetwork(RECIPE.network, RECIPE.bands.bands).silence.shape[1]
    return replace(model, tensors=model.tensors | {"silence": model.tensors["silence"][:, -size:]})


def main() -> None:
    # One thread trains, while one loader process simulates.
    torch.set_num_threads(1)
    earlier = TargetFile.load(EARLIER_TARGET).model
    record = stamp({"seed": SEED, **RECIPE.model_dump(mode="json")}, data={})
    provenance = {"training": record, "started_from": earlier.provenance}
    # The recipe is part of the code, so a run never resumes from another's checkpoint.
    checkpoint = CHECKPOINTS / "bundled" / f"{hash_loaded_code()}.pt"
    model, _ = train_adaptive(RECIPE, Run(SEED, checkpoint), with_fewer_bands(earlier))
    settings = model.settings | {"decoding": DECODING.model_dump()}
    replace(model, settings=settings, provenance=provenance).save(BUNDLED_MODEL)
    checkpoint.unlink()


if __name__ == "__main__":
    stage.run(main)
