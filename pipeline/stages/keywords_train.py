"""Trains one network of the keyword experiment."""

from fiveshot.core.errors import InputError
from fiveshot.core.provenance import hash_files
from fiveshot.keywords.words import WordExamples, read_words
from fiveshot.methods.metric.training import MetricTraining, train_metric
from project import stage
from project.trained import Training


def main(run: str) -> None:
    values = stage.param("training") | stage.param("runs", run)
    if stage.param("data", "source") == "synthetic":
        values |= stage.param("smoke_test")
    settings = MetricTraining.parse(values, stage.origin("runs", run))
    words, fewest = (
        read_words(stage.DATA / "words.csv"),
        stage.param("data", "fewest_instances"),
    )
    training, validation = (
        WordExamples(words[words["role"] == role], stage.DATA / "features", fewest)
        for role in ("training", "validation")
    )
    if not validation.size:
        raise InputError("early stopping needs a validation reader, so a corpus of four or more")
    inputs = [stage.DATA / "words.csv", *sorted(stage.DATA.glob("features/**/*.h5"))]
    job = Training(
        run,
        settings,
        hash_files(("", path) for path in inputs),
        fewest,
        curves=stage.DATA / "curves",
    )
    model, curve = train_metric(training, validation, settings, job.run)
    job.finish(model, curve, stage.DATA / "networks" / f"{run}.safetensors")


if __name__ == "__main__":
    stage.run(main)
