"""Times every stage, every command and the Python API, with start-up, in a copy of the project.

    python benchmarks/everything.py [--data FOLDER] [--systems NAME ...]

By default the inputs are the demo data and a demo with recordings ten times as long. There is one
system of each kind, and training is cut short. Run it on idle cores.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ruamel.yaml import YAML

from fiveshot.corpus.annotations import read_shots
from fiveshot.corpus.layout import find_recordings
from fiveshot.reporting.tables import print_table
from timing import FIVESHOT, Cost, run

ROOT = Path(__file__).parents[1]
SYSTEMS = ["adaptive", "dfsl", "protonet", "official", "template"]
EPOCHS = 0.5


def copy_project(folder: Path, data: dict[str, Any], systems: list[str]) -> None:
    for name in ("pipeline", "report"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "dvc.yaml", folder)
    params = YAML(typ="safe").load(ROOT / "params.yaml")
    params["data"], params["systems"] = data, {name: params["systems"][name] for name in systems}
    params["submission"]["systems"] = systems[:1]
    used = {system["network"] for system in params["systems"].values()}
    for section in ("classifiers", "metric_networks"):
        kept = {name: values for name, values in params[section].items() if name in used}
        params[section] = {
            name: values | {"epochs": EPOCHS, "rounds": 1} for name, values in kept.items()
        }
    params["adaptive_networks"]["adaptive"].update(steps=30, rounds=1)
    YAML().dump(params, folder / "params.yaml")


def stage_commands(folder: Path) -> list[str]:
    """In the order that DVC would run them."""
    dvc = [sys.executable, "-m", "dvc"]
    subprocess.run([*dvc, "init", "--no-scm", "--quiet"], cwd=folder, check=True)
    plan = subprocess.check_output([*dvc, "repro", "--dry", "--force"], cwd=folder, text=True)
    return re.findall(r"(?m)^> python (.*)$", plan)


def measure(data: dict[str, Any], systems: list[str]) -> tuple[dict[str, Cost], float]:
    """The cost of each piece of work, and the hours of audio in all sets."""
    with TemporaryDirectory() as name:
        copy_project(folder := Path(name), data, systems)
        costs = {
            command.removeprefix("pipeline/").replace(".py", ""): run(
                [sys.executable, *command.split()], folder
            )
            for command in stage_commands(folder)
        }
        validation = folder / "data/raw/validation"
        longest = max(find_recordings(validation), key=lambda r: r.audio.stat().st_size)
        shots = read_shots(longest.table).marks.tolist()
        (folder / "shots.csv").write_text("".join(f"{start};{end}\n" for start, end in shots))
        detect = ["detect", longest.audio, "--shots", "shots.csv", "-o", "found.csv"]
        commands: dict[str, list[object]] = {
            "--help": ["--help"],
            "sample": ["sample"],
            "predict": ["predict", validation, "-o", "p.csv"],
            "score": ["score", "p.csv", validation],
            "compare": ["compare", *systems],
            "check": ["check", "p.csv", validation],
            "detect": detect,
            "detect --in": [*detect, "--in", longest.audio.parent],
        }
        costs |= {f"fiveshot {name}": run([*FIVESHOT, *c], folder) for name, c in commands.items()}
        script = "import fiveshot, sys; fiveshot.Detector.load().detect(*sys.argv[1:])"
        costs["Detector.detect"] = run(
            [sys.executable, "-c", script, longest.audio, "shots.csv"], folder
        )
        summaries = [json.loads(path.read_bytes()) for path in folder.glob("data/summary/*.json")]
        metrics = json.loads((folder / "results/metrics.json").read_bytes())
    print_table(
        "F in percent, with training cut short",
        ["System", "F", *metrics[systems[0]]["subsets"]],
        ([system, m["f"], *m["subsets"].values()] for system, m in metrics.items()),
    )
    return costs, sum(
        s["minutes"] for summary in summaries for s in summary["subsets"].values()
    ) / 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="time this folder, in place of the two demos")
    parser.add_argument("--systems", nargs="+", default=SYSTEMS)
    options = parser.parse_args()
    demos = [{"source": "demo", "demo": {"calls_per_file": calls}} for calls in (20, 200)]
    inputs = [{"source": str(options.data.resolve())}] if options.data else demos
    results = [measure(data, options.systems) for data in inputs]
    (first, _), (last, hours) = results[0], results[-1]
    print_table(
        f"On {' and '.join(f'{size:.2f}' for _, size in results)} hours of audio in all sets",
        ["Work", *["Seconds", "Peak MB"] * len(results), "Seconds an hour", "Growth"],
        (
            [
                work,
                *(
                    figure
                    for costs, _ in results
                    for figure in (costs[work].seconds, costs[work].megabytes)
                ),
                last[work].seconds / hours,
                last[work].seconds / first[work].seconds,
            ]
            for work in first
        ),
    )


if __name__ == "__main__":
    main()
