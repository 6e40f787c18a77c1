"""Prints the last run's results. Not a stage: `make repro` ends with it."""

import json
from statistics import fmean, stdev

from fiveshot.core.printing import print_table
from project import stage


def main() -> None:
    metrics = json.loads((stage.RESULTS / "metrics.json").read_text(encoding="utf-8"))
    source = stage.param("data", "source")
    data = stage.DEMO_NAME if source == "demo" else source
    ranked = sorted(metrics.items(), key=lambda item: -item[1]["f"])
    print_table(
        f"Event F-measure in percent, on the validation set of {data}",
        ["System", "F", "Mean F", *ranked[0][1]["subsets"]],
        ([name, m["f"], m["mean_f"], *m["subsets"].values()] for name, m in ranked),
    )
    system, seeds = stage.param("repeats", "system"), stage.param("repeats", "seeds")
    if seeds and system in metrics:
        paths = [f"seed_{seed}.json" for seed in seeds]
        repeats = [json.loads((stage.RESULTS / "repeats" / path).read_bytes()) for path in paths]
        scores = [metrics[system]["f"], *(repeat["fmeasure (percentage)"] for repeat in repeats)]
        print(f"{system} over {len(scores)} seeds: F {fmean(scores):.1f} ± {stdev(scores):.1f}")
    if left_out := stage.LEFT_OUT.read_text(encoding="utf-8").splitlines():
        print(f"Training left out {len(left_out)} rows or recordings: see {stage.LEFT_OUT}")
    for package in stage.PACKAGE.glob("*.zip"):
        print(f"The package is {package}")
    print(f"The full report is {stage.RESULTS / 'report.html'}")


if __name__ == "__main__":
    stage.run(main)
