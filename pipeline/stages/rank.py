"""Gathers the selected systems' scores as the pipeline's metrics."""

import json

from fiveshot.core.outputs import write_json
from project import stage
from project.stale import remove_stale


def main() -> None:
    remove_stale()
    metrics = {}
    for system in stage.systems():
        report = json.loads((stage.REPORTS / f"{system}.json").read_bytes())
        overall, subsets = report["overall_scores"], report["scores_per_subset"]
        metrics[system] = {
            "f": overall["fmeasure (percentage)"],
            "mean_f": overall["mean fmeasure (percentage)"],
            "precision": round(100 * overall["precision"], 3),
            "recall": round(100 * overall["recall"], 3),
            "subsets": {name: round(100 * s["f-measure"], 3) for name, s in subsets.items()},
            "tuning": report["tuning"],
        }
    write_json(stage.RESULTS / "metrics.json", metrics)
    write_json(
        stage.RESULTS / "ranking.json", [{"system": s, "f": m["f"]} for s, m in metrics.items()]
    )


if __name__ == "__main__":
    stage.run(main)
