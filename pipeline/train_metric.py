"""Trains one metric-based network on the training set."""

from dataclasses import replace

import stage
from fiveshot.training.metric import MetricTraining, train_metric
from fiveshot.training.official import official_patch
from fiveshot.training.segments import EventBank
from trained import Training


def main(name: str) -> None:
    settings = stage.settings(MetricTraining, "metric_networks", name)
    stores = stage.FEATURES / settings.features / "training"
    bank = EventBank.of_training_set(stage.training_set(), stores)
    if settings.method == "official":
        bank = replace(bank, cut=official_patch)
    training = Training(f"metric_{name}", settings, stage.data_hash("training"), bank.features)
    model, curve = train_metric(*bank.split_classes(settings.ways), settings, training.run)
    training.finish(model, curve, stage.NETWORKS / f"{name}.safetensors")


if __name__ == "__main__":
    stage.run(main)
