"""Retrains the bundled detector, on simulation alone. Not a stage: `make weights`.

Training continues from the weights of release 0.1.0, which that release's `make weights` trains
from scratch.
"""

from dataclasses import replace
from pathlib import Path

import torch

from fiveshot.core.model_file import ModelFile
from fiveshot.core.provenance import stamp
from fiveshot.detection.decoding import DecodingSettings
from fiveshot.methods.adaptive.front_end.bands import BandSettings
from fiveshot.methods.adaptive.migration import from_format_1
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from fiveshot.methods.adaptive.training.episodes import EpisodeSettings
from fiveshot.methods.adaptive.training.learner import AdaptiveTraining, train_adaptive
from fiveshot.training.loop import Run
from project import stage

FIRST_RELEASE = Path(__file__).parents[2] / "tests/stored/format_1/adaptive.safetensors"
SEED = 0
# Detection has a little less headroom, well inside the spread of ceilings that training meets.
TRAINING_BANDS = BandSettings(headroom=2.5)
PHASES = (
    AdaptiveTraining(
        steps=3000,
        learning_rate=0.0015,
        rounds=5,
        held_out_batches=32,
        bands=TRAINING_BANDS,
        episodes=EpisodeSettings(
            scenes_in_play=3000,
            genres={
                "ordinary": 0.47,
                "brief": 0.09,
                "varied": 0.19,
                "rare": 0.13,
                "long": 0.05,
                "drone": 0.07,
            },
            markings={"complete": 0.5, "scattered": 0.33, "run": 0.12, "clips": 0.05},
        ),
    ),
    AdaptiveTraining(
        steps=9000,
        learning_rate=0.0015,
        rounds=9,
        held_out_batches=32,
        bands=TRAINING_BANDS,
        episodes=EpisodeSettings(scenes_in_play=7000),
    ),
)
DECODING = DecodingSettings(threshold=0.5, merge_gap=None, shortest=0)


def main() -> None:
    # One thread trains, while one loader process simulates.
    torch.set_num_threads(1)
    first = ModelFile.load(FIRST_RELEASE)
    model = from_format_1(first)
    for phase in PHASES:
        model, _ = train_adaptive(phase.model_copy(update={"loader_workers": 1}), Run(SEED), model)
    bundle(model, first)


def bundle(model: ModelFile, first: ModelFile) -> None:
    recipe = {"seed": SEED, "phases": [phase.model_dump(mode="json") for phase in PHASES]}
    provenance = {"training": stamp(recipe, data={}), "started_from": first.provenance}
    settings = model.settings | {
        "features": BandSettings().model_dump(),
        "decoding": DECODING.model_dump(),
    }
    replace(model, settings=settings, provenance=provenance).save(BUNDLED_MODEL)


if __name__ == "__main__":
    stage.run(main)
