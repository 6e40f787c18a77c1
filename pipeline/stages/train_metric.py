"""Trains one metric-based network on the training set."""

from dataclasses import replace

from fiveshot.methods.baselines.official_segments import official_patch
from fiveshot.methods.metric.training import MetricTraining, train_metric
from fiveshot.methods.patches.training.events import EventBank
from project import stage
from project.trained import Training


def main(name: str) -> None:
    settings = stage.settings(MetricTraining, "metric_networks", name)
    stores = stage.FEATURES / settings.features / "training"
    bank = EventBank.of_training_set(stage.training_recordings(), stores)
    if settings.method == "official":
        bank = replace(bank, cut=official_patch)
    training = Training(f"metric_{name}", settings, stage.data_hash("training"), bank.features)
    model, curve = train_metric(*bank.split_classes(settings.ways), settings, training.run)
    training.finish(model, curve, stage.NETWORKS / f"{name}.safetensors")


if __name__ == "__main__":
    stage.run(main)
