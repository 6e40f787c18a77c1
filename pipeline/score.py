"""Scores every system on the validation set."""

import pandas as pd

import stage
from fiveshot.evaluation.scoring import score
from fiveshot.outputs import write_json, write_text


def main() -> None:
    metrics, bars = {}, []
    for system in stage.param("systems"):
        report = score(stage.SUBMISSIONS / system / "validation.csv", stage.RAW / "validation")
        write_json(stage.RESULTS / "reports" / f"{system}.json", report.as_dict())
        if report.without_predictions:
            print(f"{system} has no predictions for: {', '.join(report.without_predictions)}")
        overall = report.overall
        subsets = {name: round(100 * c.f_measure, 3) for name, c in report.subsets.items()}
        metrics[system] = {
            "f": overall["fmeasure (percentage)"],
            "mean_f": overall["mean fmeasure (percentage)"],
            "precision": round(100 * overall["precision"], 3),
            "recall": round(100 * overall["recall"], 3),
            "subsets": subsets,
        }
        bars.append({"system": system, "f": metrics[system]["f"]})
    write_json(stage.RESULTS / "metrics.json", metrics)
    write_text(stage.RESULTS / "ranking.csv", pd.DataFrame(bars).to_csv(index=False))


if __name__ == "__main__":
    stage.run(main)
