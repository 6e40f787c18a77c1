"""Builds the submission zip."""

import json

import pandas as pd

from fiveshot.challenge.submission.meta import Entry, SubmissionSettings
from fiveshot.challenge.submission.package import write_package
from fiveshot.core.errors import InputError
from fiveshot.core.model_file import ModelFile
from project import stage


def gather(system: str, metrics: dict[str, dict[str, object]]) -> Entry:
    if system not in metrics:
        raise InputError(f"{stage.origin('submission', 'systems')}: there is no system {system!r}")
    network = stage.param("systems", system, "network")
    paths = [stage.CURVES / f"{kind}_{network}.csv" for kind in stage.TRAINING_KINDS]
    seconds = [pd.read_csv(path)["seconds"].max() for path in paths if path.is_file()]
    return Entry(
        system,
        ModelFile.load(stage.MODELS / f"{system}.safetensors"),
        (stage.SUBMISSIONS / system / "evaluation.csv").read_bytes(),
        metrics[system],
        float(pd.Series(seconds).sum()) or None,
    )


def main() -> None:
    settings = stage.settings(SubmissionSettings, "submission")
    metrics = json.loads((stage.RESULTS / "metrics.json").read_bytes())
    entries = [gather(system, metrics) for system in settings.systems]
    path, reasons = write_package(stage.SUBMISSIONS / "package", entries, settings)
    print(f"{path} is a draft: {'; '.join(reasons)}" if reasons else f"{path} is ready")


if __name__ == "__main__":
    stage.run(main)
