"""Trains an adaptive network on simulated scenes, and on the training set if there is one."""

from fiveshot.core.model_file import ModelFile
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from fiveshot.methods.adaptive.training.learner import AdaptiveTraining, train_adaptive
from fiveshot.methods.adaptive.training.recorded_scenes import RecordedScenes
from project import stage
from project.trained import Training


def main(name: str) -> None:
    settings = stage.settings(AdaptiveTraining, "adaptive_networks", name)
    folder = stage.raw_set("training")
    recorded = RecordedScenes(folder) if folder else None
    bundled = ModelFile.load(BUNDLED_MODEL)
    training = Training(f"adaptive_{name}", settings, stage.data_hash("training"), bundled.digest)
    model, curve = train_adaptive(settings, training.run, recorded)
    training.finish(model, curve, stage.NETWORKS / f"{name}.safetensors")


if __name__ == "__main__":
    stage.run(main)
