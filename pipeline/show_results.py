"""Prints the last run's results. Not a stage: `make repro` ends with it."""

import json

import stage
from fiveshot.reporting.tables import print_table


def main() -> None:
    metrics = json.loads((stage.RESULTS / "metrics.json").read_text(encoding="utf-8"))
    source = stage.param("data", "source")
    data = "the synthetic demo data (a smoke test)" if source == "demo" else source
    ranked = sorted(metrics.items(), key=lambda item: -item[1]["f"])
    print_table(
        f"Event F-measure in percent, on the validation set of {data}",
        ["System", "F", "Mean F", *ranked[0][1]["subsets"]],
        ([name, m["f"], m["mean_f"], *m["subsets"].values()] for name, m in ranked),
    )


if __name__ == "__main__":
    stage.run(main)
