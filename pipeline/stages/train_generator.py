"""Trains the weight generator on top of a base classifier."""

from fiveshot.core.model_file import ModelFile
from fiveshot.methods.dfsl.generator import GeneratorTraining, train_generator
from fiveshot.methods.patches.training.events import EventBank
from project import stage
from project.trained import Training


def main(name: str) -> None:
    settings = stage.settings(GeneratorTraining, "generator")
    stores = stage.FEATURES / stage.param("classifiers", name, "features") / "training"
    bank = EventBank.of_training_set(stage.training_recordings(), stores)
    classifier = ModelFile.load(stage.DATA / "classifiers" / f"{name}.safetensors")
    training = Training(
        f"generator_{name}", settings, stage.data_hash("training"), classifier.digest
    )
    model, curve = train_generator(classifier, bank, settings, training.run)
    training.finish(model, curve, stage.NETWORKS / f"{name}.safetensors")


if __name__ == "__main__":
    stage.run(main)
