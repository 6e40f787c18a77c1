"""Retrains the bundled detector from scratch, on simulation alone. Not a stage: `make weights`."""

from dataclasses import replace

import torch

from fiveshot.core.provenance import stamp
from fiveshot.detection.decoding import DecodingSettings
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from fiveshot.methods.adaptive.training.learner import AdaptiveTraining, train_adaptive
from fiveshot.training.loop import Run
from project import stage

SEED = 0
DECODING = DecodingSettings(threshold=0.5, merge_gap=None, shortest=0)


def main() -> None:
    # One thread trains, while one loader process simulates.
    torch.set_num_threads(1)
    recipe = AdaptiveTraining(loader_workers=1)
    model, curve = train_adaptive(recipe, Run(SEED))
    settings = model.settings | {"decoding": DECODING.model_dump()}
    provenance = {"training": stamp({"seed": SEED, **recipe.model_dump(mode="json")}, data={})}
    replace(model, settings=settings, provenance=provenance).save(BUNDLED_MODEL)
    print(curve.to_string(index=False))


if __name__ == "__main__":
    stage.run(main)
