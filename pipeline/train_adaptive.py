"""Trains an adaptive network on simulated scenes, and on the training set if there is one."""

import stage
from fiveshot.training.adaptive import AdaptiveTraining, train_adaptive
from fiveshot.training.recorded_scenes import RecordedScenes


def main(name: str) -> None:
    settings = stage.settings(AdaptiveTraining, "adaptive_networks", name)
    folder = stage.raw_set("training")
    recorded = RecordedScenes(folder) if folder else None
    model, curve = train_adaptive(settings, stage.param("seed"), recorded)
    model.save(stage.NETWORKS / f"{name}.safetensors")
    stage.write_curve(f"adaptive_{name}", curve)


if __name__ == "__main__":
    stage.run(main)
