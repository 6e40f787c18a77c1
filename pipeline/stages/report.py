"""Writes the HTML report."""

import json
from pathlib import Path

import pandas as pd

from fiveshot.challenge.report.page import SystemRun, write_page
from fiveshot.challenge.scoring.measure import score
from project import stage
from project.decoded import Scored


def gather(system: str) -> SystemRun:
    scored = Scored(system, "validation")
    stored = json.loads((stage.REPORTS / f"{system}.json").read_bytes())
    return SystemRun(
        system,
        score(stage.SUBMISSIONS / system / "validation.csv", stage.RAW / "validation"),
        scored.scores,
        scored.events(),
        scored.decoding.threshold,
        pd.read_csv(stage.SWEEPS / f"{system}.csv"),
        stored["tuning"],
        {path.stem: pd.read_csv(path) for path in stage.curves(system)},
        stored["provenance"],
    )


def main() -> None:
    source = stage.param("data", "source")
    write_page(
        stage.RESULTS / "report.html",
        # The report gets passed around, so it names the folder and not the way there.
        stage.DEMO_NAME if source == "demo" else Path(source).name,
        [gather(system) for system in stage.systems()],
        {r: (stage.PICTURES / f"{r.key}.jpg").read_bytes() for r in stage.recordings("validation")},
    )


if __name__ == "__main__":
    stage.run(main)
