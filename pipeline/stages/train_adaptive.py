"""Trains an adaptive network on simulated scenes, and on the training set if there is one."""

from fiveshot.core.model_file import ModelFile
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from fiveshot.methods.adaptive.training.learner import AdaptiveTraining, train_adaptive
from project import stage
from project.trained import Training


def main(name: str) -> None:
    settings = stage.settings(AdaptiveTraining, "adaptive_networks", name)
    recordings = stage.training_recordings(needed=False)
    bundled = ModelFile.load(BUNDLED_MODEL)
    training = Training(f"adaptive_{name}", settings, stage.data_hash("training"), bundled.digest)
    start = bundled if settings.start == "bundled" else None
    model, curve = train_adaptive(settings, training.run, start, recordings)
    training.finish(model, curve, stage.NETWORKS / f"{name}.safetensors")


if __name__ == "__main__":
    stage.run(main)
