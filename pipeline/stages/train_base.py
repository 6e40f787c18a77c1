"""Trains a DFSL encoder with its base classifier."""

from fiveshot.methods.dfsl.classifier import ClassifierTraining, train_classifier
from fiveshot.methods.patches.training.events import EventBank
from project import stage
from project.trained import Training


def main(name: str) -> None:
    settings = stage.settings(ClassifierTraining, "classifiers", name)
    stores = stage.FEATURES / settings.features / "training"
    bank = EventBank.of_training_set(stage.training_recordings(), stores)
    training = Training(f"classifier_{name}", settings, stage.data_hash("training"), bank.features)
    model, curve = train_classifier(bank, settings, training.run)
    training.finish(model, curve, stage.DATA / "classifiers" / f"{name}.safetensors")


if __name__ == "__main__":
    stage.run(main)
