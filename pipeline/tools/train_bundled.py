"""Trains the bundled detector from scratch, on simulation alone. Not a stage: `make weights`."""

from dataclasses import replace

import torch

from fiveshot.core.provenance import hash_loaded_code, stamp
from fiveshot.detection.decoding import DecodingSettings
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from fiveshot.methods.adaptive.training.learner import AdaptiveTraining, train_adaptive
from fiveshot.training.loop import Run
from project import stage
from project.trained import CHECKPOINTS

SEED = 0
RECIPE = AdaptiveTraining(loader_workers=1)
DECODING = DecodingSettings(threshold=0.5, merge_gap=None, shortest=0)


def main() -> None:
    # One thread trains, while one loader process simulates.
    torch.set_num_threads(1)
    provenance = {"training": stamp({"seed": SEED, **RECIPE.model_dump(mode="json")}, data={})}
    # The recipe is part of the code, so a run never resumes from another's checkpoint.
    checkpoint = CHECKPOINTS / "bundled" / f"{hash_loaded_code()}.pt"
    model, _ = train_adaptive(RECIPE, Run(SEED, checkpoint))
    settings = model.settings | {"decoding": DECODING.model_dump()}
    replace(model, settings=settings, provenance=provenance).save(BUNDLED_MODEL)
    checkpoint.unlink()


if __name__ == "__main__":
    stage.run(main)
