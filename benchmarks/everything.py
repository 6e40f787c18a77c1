"""Times every stage, every command and the Python API, with start-up, in a copy of the project.

    python benchmarks/everything.py [--data FOLDER] [--systems NAME ...]

By default the inputs are the demo data and a demo with recordings ten times as long. There is one
system of each kind, and training is cut short. Run it on idle cores.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import soundfile
from ruamel.yaml import YAML

from fiveshot.challenge.data.annotations import read_shots
from fiveshot.challenge.data.layout import AUDIO_SUFFIXES, SET_FOLDERS, find_recordings
from fiveshot.core.printing import print_table
from timing import FIVESHOT, Cost, run

ROOT = Path(__file__).parents[1]
SYSTEMS = ["adaptive", "dfsl", "protonet", "official", "template"]
EPOCHS = 0.5


class Timed(NamedTuple):
    cost: Cost
    hours: float


def hours_in(path: Path) -> float:
    """Of one recording, or of all below a folder."""
    files = [file for file in (path, *path.rglob("*")) if file.suffix.lower() in AUDIO_SUFFIXES]
    return sum(soundfile.info(file).duration for file in files) / 3600


def copy_project(folder: Path, data: dict[str, Any], systems: list[str]) -> None:
    for name in ("pipeline", "report"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "dvc.yaml", folder)
    params = YAML(typ="safe").load(ROOT / "params.yaml")
    params["data"], params["systems"] = data, {name: params["systems"][name] for name in systems}
    params["submission"]["systems"] = systems[:1]
    params |= {"length": "quick", "selected": []}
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
    return re.findall(r"(?m)^> PYTHONPATH=pipeline python (.*)$", plan)


def stage_hours(command: str, hours: dict[str, float]) -> float:
    """The audio that a stage works through, given each set's."""
    if command.startswith(("prepare_data", "check_data")):
        return sum(hours.values())
    if command.startswith(("extract_features", "train")):
        return hours["training"]
    is_query = command.startswith(("detect", "decode"))
    return hours["validation"] + is_query * hours["evaluation"]


def time_stages(folder: Path) -> dict[str, Timed]:
    costs = {
        command.removeprefix("pipeline/stages/").replace(".py", ""): run(
            [sys.executable, *command.split()], folder
        )
        for command in stage_commands(folder)
    }
    hours = {split: hours_in(folder / "data/raw" / split) for split in SET_FOLDERS}
    return {name: Timed(cost, stage_hours(name, hours)) for name, cost in costs.items()}


def time_interfaces(folder: Path, systems: list[str]) -> dict[str, Timed]:
    """The commands and `Detector`, on the validation set or on its largest recording."""
    validation = folder / "data/raw/validation"
    largest = max(find_recordings(validation), key=lambda r: r.audio.stat().st_size)
    shots = read_shots(largest.table).marks.tolist()
    (folder / "shots.csv").write_text("".join(f"{start};{end}\n" for start, end in shots))
    detect = [*FIVESHOT, "detect", largest.audio, "--shots", "shots.csv", "-o", "found.csv"]
    script = "import fiveshot, sys; fiveshot.Detector.load().detect(*sys.argv[1:])"
    works: dict[str, tuple[list[object], Path]] = {
        "--help": ([*FIVESHOT, "--help"], validation),
        "sample": ([*FIVESHOT, "sample"], validation),
        "predict": ([*FIVESHOT, "predict", validation, "-o", "p.csv"], validation),
        "score": ([*FIVESHOT, "score", "p.csv", validation], validation),
        "compare": ([*FIVESHOT, "compare", *systems], validation),
        "check": ([*FIVESHOT, "check", "p.csv", validation], validation),
        "detect": (detect, largest.audio),
        "detect --in": ([*detect, "--in", largest.audio.parent], largest.audio.parent),
        "Detector": ([sys.executable, "-c", script, largest.audio, "shots.csv"], largest.audio),
    }
    return {
        f"fiveshot {name}": Timed(run(command, folder), hours_in(audio))
        for name, (command, audio) in works.items()
    }


def measure(data: dict[str, Any], systems: list[str]) -> dict[str, Timed]:
    with TemporaryDirectory() as name:
        copy_project(folder := Path(name), data, systems)
        timed = time_stages(folder) | time_interfaces(folder, systems)
        metrics = json.loads((folder / "results/metrics.json").read_bytes())
    print_table(
        "F in percent, with training cut short",
        ["System", "F", *metrics[systems[0]]["subsets"]],
        ([system, m["f"], *m["subsets"].values()] for system, m in metrics.items()),
    )
    return timed


def print_costs(title: str, timed: dict[str, Timed], smaller: dict[str, Timed] | None) -> None:
    def figures(work: str) -> list[object]:
        cost, hours = timed[work]
        growth = [cost.seconds / smaller[work].cost.seconds] if smaller else []
        return [work, f"{hours:.2f}", cost.seconds, cost.seconds / hours, cost.megabytes, *growth]

    columns = ["Work", "Hours", "Seconds", "Seconds an hour", "Peak MB"]
    print_table(title, columns + ["Growth"] * bool(smaller), map(figures, timed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="time this folder, in place of the two demos")
    parser.add_argument("--systems", nargs="+", default=SYSTEMS)
    options = parser.parse_args()
    # Every process starts in the copy, and runs the copy's code.
    os.environ["PYTHONPATH"] = "pipeline"
    if options.data:
        timed = measure({"source": str(options.data.resolve())}, options.systems)
        print_costs(options.data.name, timed, None)
        return
    small, large = (
        measure({"source": "demo", "demo": {"calls_per_file": calls}}, options.systems)
        for calls in (20, 200)
    )
    print_costs("The demo", small, None)
    print_costs("Ten times the demo", large, small)


if __name__ == "__main__":
    main()
