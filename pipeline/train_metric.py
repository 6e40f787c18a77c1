"""Trains one metric-based network on the training set."""

from dataclasses import replace

import stage
from fiveshot.training.metric import MetricTraining, train_metric
from fiveshot.training.official import official_patch
from fiveshot.training.segments import EventBank


def main(name: str) -> None:
    settings = stage.settings(MetricTraining, "metric_networks", name)
    stores = stage.FEATURES / settings.features / "training"
    bank = EventBank.of_training_set(stage.training_set(), stores)
    if settings.method == "official":
        bank = replace(bank, cut=official_patch)
    model, curve = train_metric(*bank.split_classes(settings.ways), settings, stage.param("seed"))
    model.save(stage.NETWORKS / f"{name}.safetensors")
    stage.write_curve(f"metric_{name}", curve)


if __name__ == "__main__":
    stage.run(main)
