"""Measures a detector on every real task at once: inside recordings, and across them.

    python benchmarks/accuracy.py DATA [--parts PART...] [--model FILE] [--set SECTION.KEY=VALUE...]

DATA holds a Validation_Set, a Training_Set and Surveys; a part whose folder is missing is left out.
"""

import argparse
import copy
import json
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path
from statistics import fmean, harmonic_mean

import pandas as pd

from across_recordings import Searcher, Survey, kinds_of_example, search, surveys_in
from fiveshot.challenge.data.layout import find_set
from fiveshot.challenge.scoring.measure import Counts
from fiveshot.core.devices import use_one_thread
from fiveshot.core.model_file import ModelFile
from fiveshot.core.printing import print_table
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from within_recordings import (
    Task,
    f_by_source,
    from_first,
    from_random,
    tasks_in_set,
    tasks_in_survey,
)

PARTS = ("validation", "cut", "surveys", "examples", "shots")
FEWEST_EVENTS = {"validation": 6, "training": 12, "surveys": 10}
# Only a survey of many recordings can lend examples and still have enough left to search.
FEWEST_RECORDINGS = 20
RANDOM_DRAWS = 3


def print_within(
    title: str, tasks: Sequence[Task], conditions: Mapping[str, Callable[[Task], Counts]]
) -> None:
    sources, rows = sorted({task.source for task in tasks}), []
    for name, measure in conditions.items():
        scores = list(f_by_source(tasks, measure).values())
        rows.append([name, harmonic_mean(scores), fmean(scores), *scores])
    print_table(f"{title}: {len(tasks)} tasks", ["Shots", "F", "Mean", *sources], rows)


def print_surveys(searcher: Searcher, surveys: Sequence[Survey]) -> None:
    means = {
        survey.name: pd.DataFrame(
            search(searcher, [own], survey, label, survey.others(own))
            for label, own in survey.tasks
        ).mean()
        for survey in surveys
    }
    rows = [[name, row.mean(), *row] for name, row in pd.DataFrame(means).iterrows()]
    print_table(
        "Five shots in one recording, and a search of the others", ["", "Mean", *means], rows
    )


def print_examples(searcher: Searcher, survey: Survey) -> None:
    results = [{"kind": kind, **figures} for kind, figures in kinds_of_example(searcher, survey)]
    means = pd.DataFrame(results).groupby("kind", sort=False).mean()
    print_table(f"Kinds of example: {survey.name}", ["Examples", *means], means.itertuples())


def changed(model: ModelFile, change: str) -> ModelFile:
    path, _, value = change.partition("=")
    *sections, key = path.split(".")
    settings = within = copy.deepcopy(model.settings)
    for name in sections:
        within = within.setdefault(name, {})
    within[key] = json.loads(value)
    return replace(model, settings=settings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--model", type=Path, default=BUNDLED_MODEL)
    parser.add_argument("--set", nargs="+", default=[], help="change settings of the model")
    parser.add_argument("--without", nargs="+", default=[], help="sources to leave unseen")
    options = parser.parse_args()
    use_one_thread()
    searcher = Searcher(reduce(changed, options.set, ModelFile.load(options.model)))
    surveys = [survey for survey in surveys_in(options.data) if survey.name not in options.without]

    def tasks_in(name: str) -> list[Task]:
        folder = find_set(options.data, name)
        tasks = tasks_in_set(folder, FEWEST_EVENTS[name]) if folder else []
        return [task for task in tasks if task.source not in options.without]

    first = partial(from_first, searcher)
    first_five = {"First five": first, "First five, incomplete": partial(first, complete=False)}
    other_shots = {
        "Five at random, incomplete": partial(from_random, searcher, draws=RANDOM_DRAWS),
        "First one": partial(first, count=1),
        "First one, incomplete": partial(first, count=1, complete=False),
    }
    cut = [task for survey in surveys for task in tasks_in_survey(survey, FEWEST_EVENTS["surveys"])]
    for part, title, tasks, conditions in (
        ("validation", "Validation set", tasks_in("validation"), first_five),
        ("shots", "Validation set, other shots", tasks_in("validation"), other_shots),
        ("cut", "Cut from the training set", tasks_in("training"), first_five),
        ("cut", "Cut from the surveys", cut, first_five),
    ):
        if tasks and part in options.parts:
            print_within(title, tasks, conditions)
    if surveys and "surveys" in options.parts:
        print_surveys(searcher, surveys)
    for survey in surveys if "examples" in options.parts else ():
        if len(survey.recordings) >= FEWEST_RECORDINGS:
            print_examples(searcher, survey)
    print(f"{time.process_time():.0f} CPU seconds")


if __name__ == "__main__":
    main()
