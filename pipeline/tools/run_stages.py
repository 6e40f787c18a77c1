"""`dvc repro`, for the selected systems alone. Not a stage: `make repro` runs it."""

import subprocess
import sys

from project import sources, stage


def repro(*arguments: str) -> None:
    if status := subprocess.run([sys.executable, "-m", "dvc", "repro", *arguments]).returncode:
        sys.exit(status)


def main() -> None:
    if sources.is_worth_preparing_again():
        sources.RECORD.unlink(missing_ok=True)
    if len(systems := stage.systems()) == len(stage.param("systems")):
        repro()
        return
    repeats = stage.param("repeats")
    seeds = repeats["seeds"] if repeats["system"] in systems else []
    repro(
        *(f"score@{system}" for system in systems),
        *(f"repeat_score@{seed}" for seed in seeds),
        "draw_recordings",
    )
    # These three read whole folders, so DVC takes every system to be upstream of them.
    repro("--single-item", "rank", "report", "package")


if __name__ == "__main__":
    stage.run(main)
