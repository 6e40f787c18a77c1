"""Builds the submission zip, and checks it against the evaluation set."""

import json

import pandas as pd

from fiveshot.challenge.submission.check_table import extents
from fiveshot.challenge.submission.meta import MOST_SYSTEMS, Entry, SubmissionSettings
from fiveshot.challenge.submission.package import write_package
from fiveshot.core.errors import InputError
from fiveshot.core.model_file import ModelFile
from project import stage


def handed_in(named: list[str]) -> list[str]:
    if unknown := [system for system in named if system not in stage.param("systems")]:
        raise InputError(f"{stage.origin('submission.systems')}: there is no system {unknown[0]!r}")
    if set(named) <= set(stage.systems()):
        return named
    systems = stage.systems()[:MOST_SYSTEMS]
    print(f"Not all of submission.systems are selected, so the zip holds {', '.join(systems)}")
    return systems


def gather(system: str, metrics: dict[str, object]) -> Entry:
    seconds = [pd.read_csv(path)["seconds"].max() for path in stage.curves(system)]
    return Entry(
        system,
        ModelFile.load(stage.MODELS / f"{system}.safetensors"),
        (stage.SUBMISSIONS / system / "evaluation.csv").read_bytes(),
        metrics,
        float(pd.Series(seconds).sum()) or None,
    )


def main() -> None:
    settings = stage.settings(SubmissionSettings, "submission")
    metrics = json.loads((stage.RESULTS / "metrics.json").read_bytes())
    entries = [gather(system, metrics[system]) for system in handed_in(settings.systems)]
    known = extents(stage.recordings("evaluation"))
    path, reasons = write_package(stage.PACKAGE, entries, settings, known)
    print(f"{path} is a draft: {'; '.join(reasons)}" if reasons else f"{path} is ready")


if __name__ == "__main__":
    stage.run(main)
