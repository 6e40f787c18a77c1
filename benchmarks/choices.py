"""Measures what each of our choices adds to DFSL, on the validation set and on other tasks.

    python benchmarks/choices.py DATA data/models/dfsl.safetensors

The other tasks are cut from DATA/Surveys, less those that have the shots of a validation task.
"""

import argparse
from collections import Counter
from functools import partial, reduce
from pathlib import Path
from statistics import fmean

import numpy as np

from accuracy import FEWEST_EVENTS, changed
from across_recordings import Searcher, surveys_in
from fiveshot.challenge.data.layout import SET_FOLDERS
from fiveshot.core.devices import use_one_thread
from fiveshot.core.model_file import ModelFile
from fiveshot.core.printing import print_table
from within_recordings import Task, f_by_source, from_first, tasks_in_set, tasks_in_survey

RUNS = ["decoding.peak_spread=null", "decoding.longest=1.5"]
STEPS = {
    "None": ["detection.speed=null", "detection.negatives.quiet_share=0", *RUNS],
    "Playback speed, and reselection without the noise": RUNS,
    "Decoding by peaks": [],
    "Gaps and mining": [
        'detection.negatives.strategy="gaps"',
        "detection.negatives.mining_rounds=2",
    ],
}


def have_same_shots(first: Task, second: Task) -> bool:
    return np.allclose(first.events.positives[:5], second.events.positives[:5], atol=1e-3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("model", type=Path)
    options = parser.parse_args()
    use_one_thread()
    folder = options.data / SET_FOLDERS["validation"]
    validation = list(tasks_in_set(folder, FEWEST_EVENTS["validation"]))
    others = [
        task
        for survey in surveys_in(options.data)
        for task in tasks_in_survey(survey, FEWEST_EVENTS["surveys"])
        if not any(have_same_shots(task, known) for known in validation)
    ]
    rows = []
    for name, changes in STEPS.items():
        searcher = Searcher(reduce(changed, changes, ModelFile.load(options.model)))
        seen, unseen = (
            f_by_source(tasks, partial(from_first, searcher)).values()
            for tasks in (validation, others)
        )
        rows.append([name, fmean(seen), fmean(unseen), *unseen])
    counts = Counter(task.source for task in others)
    sources = [f"{source} ({counts[source]})" for source in sorted(counts)]
    print_table("Mean F", ["Added", "Validation", "Other tasks", *sources], rows)


if __name__ == "__main__":
    main()
