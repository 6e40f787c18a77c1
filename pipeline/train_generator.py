"""Trains the weight generator on top of a base classifier."""

import stage
from fiveshot.models.file import ModelFile
from fiveshot.training.generator import GeneratorTraining, train_generator
from fiveshot.training.segments import EventBank


def main(name: str) -> None:
    settings = stage.settings(GeneratorTraining, "generator")
    stores = stage.FEATURES / stage.param("classifiers", name, "features") / "training"
    bank = EventBank.of_training_set(stage.training_set(), stores)
    classifier = ModelFile.load(stage.DATA / "classifiers" / f"{name}.safetensors")
    model, curve = train_generator(classifier, bank, settings, stage.param("seed"))
    model.save(stage.NETWORKS / f"{name}.safetensors")
    stage.write_curve(f"generator_{name}", curve)


if __name__ == "__main__":
    stage.run(main)
