"""Trains a DFSL encoder with its base classifier."""

import stage
from fiveshot.training.classifier import ClassifierTraining, train_classifier
from fiveshot.training.segments import EventBank


def main(name: str) -> None:
    settings = stage.settings(ClassifierTraining, "classifiers", name)
    stores = stage.FEATURES / settings.features / "training"
    bank = EventBank.of_training_set(stage.training_set(), stores)
    model, curve = train_classifier(bank, settings, stage.param("seed"))
    model.save(stage.DATA / "classifiers" / f"{name}.safetensors")
    stage.write_curve(f"classifier_{name}", curve)


if __name__ == "__main__":
    stage.run(main)
