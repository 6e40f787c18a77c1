"""Trains the bundled detector, on simulation alone. Not a stage: `make weights`.

Training continues from the weights of release 0.2.0, which a stored target holds.
"""

from dataclasses import replace
from pathlib import Path

import torch

from fiveshot.core.provenance import hash_loaded_code, stamp
from fiveshot.detection.decoding import DecodingSettings
from fiveshot.methods.adaptive.front_end.bands import BandSettings
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from fiveshot.methods.adaptive.training.episodes import EpisodeSettings
from fiveshot.methods.adaptive.training.learner import AdaptiveTraining, train_adaptive
from fiveshot.survey.target_file import TargetFile
from fiveshot.training.loop import Run
from project import stage
from project.trained import CHECKPOINTS

EARLIER_TARGET = Path(__file__).parents[2] / "tests/stored/target_1/peep.fiveshot"
SEED = 7
RECIPE = AdaptiveTraining(
    steps=1800,
    learning_rate=0.0007,
    rounds=1,
    loader_workers=1,
    # Detection has a little less headroom, well inside the spread of ceilings that training meets.
    bands=BandSettings(headroom=2.2),
    episodes=EpisodeSettings(scenes_in_play=900),
)
DECODING = DecodingSettings(threshold=0.5, merge_gap=None, shortest=0)


def main() -> None:
    # One thread trains, while one loader process simulates.
    torch.set_num_threads(1)
    earlier = TargetFile.load(EARLIER_TARGET).model
    record = stamp({"seed": SEED, **RECIPE.model_dump(mode="json")}, data={})
    provenance = {"training": record, "started_from": earlier.provenance}
    # The recipe is part of the code, so a run never resumes from another's checkpoint.
    checkpoint = CHECKPOINTS / "bundled" / f"{hash_loaded_code()}.pt"
    model, _ = train_adaptive(RECIPE, Run(SEED, checkpoint), earlier)
    settings = model.settings | {
        "features": BandSettings().model_dump(),
        "decoding": DECODING.model_dump(),
    }
    replace(model, settings=settings, provenance=provenance).save(BUNDLED_MODEL)
    checkpoint.unlink()


if __name__ == "__main__":
    stage.run(main)
