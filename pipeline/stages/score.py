"""Scores one system on the validation set, and sweeps its threshold."""

import json

from fiveshot.challenge.data.annotations import read_target
from fiveshot.challenge.scoring.measure import Report, count_recording, score
from fiveshot.challenge.scoring.thresholds import precision_recall_curve, tune
from fiveshot.core.outputs import write_json, write_text
from project import stage
from project.decoded import Scored

THRESHOLDS = [round(0.05 * step, 2) for step in range(2, 20)]


def main(system: str) -> None:
    folder = stage.SUBMISSIONS / system
    report = score(folder / "validation.csv", stage.RAW / "validation")
    if report.without_predictions:
        print(f"{system} has no predictions for: {', '.join(report.without_predictions)}")

    scored = Scored(system, "validation")
    references = {recording: read_target(recording.table) for recording in scored.scores}
    sweep = {
        threshold: Report(
            {
                r: count_recording(rows.times, references[r])
                for r, rows in scored.events(threshold).items()
            }
        )
        for threshold in sorted({*THRESHOLDS, scored.decoding.threshold})
    }
    curve = precision_recall_curve(sweep).round(3)
    write_text(stage.SWEEPS / f"{system}.csv", curve.to_csv(index=False))
    extras = {
        "tuning": vars(tune(sweep, scored.decoding.threshold)),
        "provenance": json.loads((folder / "provenance.json").read_bytes()),
    }
    write_json(stage.REPORTS / f"{system}.json", report.as_dict() | extras)


if __name__ == "__main__":
    stage.run(main)
