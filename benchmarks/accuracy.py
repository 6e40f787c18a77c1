"""Measures the adaptive detector on labelled recordings, under conditions beyond the challenge's.

    python benchmarks/accuracy.py DATA [--ablation] [--model FILE]

DATA holds a Validation_Set and, optionally, a Training_Set.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean, harmonic_mean
from typing import Any

import numpy as np

from fiveshot.audio.file import AudioFile
from fiveshot.audio.samples import Audio, AudioArray
from fiveshot.challenge.data.annotations import ClassEvents, read_classes
from fiveshot.challenge.data.layout import find_recordings, find_set
from fiveshot.challenge.scoring.measure import Counts, after_shots, count_events
from fiveshot.core.devices import use_one_thread
from fiveshot.core.intervals import lengths
from fiveshot.core.model_file import ModelFile
from fiveshot.core.parallel import map_files
from fiveshot.core.printing import print_table
from fiveshot.detection.shots import SHORTEST_SHOT_SECONDS, Shots
from fiveshot.detector import Detector
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL

FEWEST_EVENTS = 12
NOISE_SECONDS = 600
RANDOM_DRAWS = 10

# Each changes one section of the model's settings.
ABLATIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "8 frames a shot": ("features", {"frames_per_shot": 8}),
    "18 frames a shot": ("features", {"frames_per_shot": 18}),
    "median noise floor": ("features", {"floor_quantile": 0.5}),
    "no hard negatives": ("detection", {"support": {"hard_negatives": 1, "plain_negatives": 383}}),
    "no rarity prior": ("detection", {"rarity_weight": 0}),
    "threshold 0.4": ("decoding", {"threshold": 0.4}),
    "threshold 0.6": ("decoding", {"threshold": 0.6}),
}


@dataclass(frozen=True)
class Task:
    subset: str
    audio: Path
    events: ClassEvents


def tasks_in(folder: Path, fewest_events: int = 6) -> list[Task]:
    """A task for each class of each recording."""
    return [
        Task(recording.subset, recording.audio, replace(events, positives=usable))
        for recording in find_recordings(folder)
        for events in read_classes(recording.table).values()
        if len(usable := events.positives[lengths(events.positives) >= SHORTEST_SHOT_SECONDS])
        >= fewest_events
    ]


def found(detector: Detector, audio: Audio, shots: Shots) -> Any:
    use_one_thread()
    with detector.learn(audio, {"": shots}) as finder:
        return finder.find()[0].events[:, :2]


def first_shots(task: Task, count: int, complete: bool = True) -> Shots:
    marks, unknown = task.events.positives[:count], task.events.unknown
    return Shots(marks, unknown[unknown[:, 0] < marks[-1, 0]], complete)


def from_first(detector: Detector, task: Task, count: int = 5, complete: bool = True) -> Counts:
    with AudioFile(task.audio) as audio:
        events = found(detector, audio, first_shots(task, count, complete))
    return count_events(events, after_shots(task.events, count))


def from_random(detector: Detector, task: Task) -> Counts:
    """Five shots from anywhere and no other label, scored on all other events."""
    total, positives = Counts(), task.events.positives
    for draw in range(RANDOM_DRAWS):
        rng = np.random.default_rng([draw, len(positives)])
        chosen = np.sort(rng.choice(len(positives), 5, replace=False))
        with AudioFile(task.audio) as audio:
            events = found(detector, audio, Shots(positives[chosen], complete=False))
        total += count_events(
            events, replace(task.events, positives=np.delete(positives, chosen, 0))
        )
    return total


def events_in_noise(detector: Detector, task: Task) -> int:
    """Detections in white noise that follows the shots, at the level of the gaps."""
    shots = first_shots(task, 5)
    with AudioFile(task.audio) as audio:
        start = audio.read(0, round(shots.end * audio.rate))
    level = np.median(np.abs(start)) / 0.6745
    noise = np.random.default_rng(0).standard_normal(NOISE_SECONDS * audio.rate, np.float32)
    return len(
        found(detector, AudioArray(np.r_[start, np.float32(level) * noise], audio.rate), shots)
    )


def table(title: str, tasks: list[Task], conditions: dict[str, partial[Counts]]) -> None:
    subsets = sorted({task.subset for task in tasks})

    def rows() -> Iterator[list[object]]:
        for name, measure in conditions.items():
            pooled: dict[str, Counts] = defaultdict(Counts)
            for task, counts in zip(tasks, map_files(measure, tasks, name), strict=True):
                pooled[task.subset] += counts
            scores = [100 * pooled[subset].f_measure for subset in subsets]
            yield [name, harmonic_mean(scores), fmean(scores), *scores]

    print_table(f"{title}: {len(tasks)} tasks", ["Condition", "F", "Mean F", *subsets], rows())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path, default=BUNDLED_MODEL)
    parser.add_argument("--ablation", action="store_true", help="also change one setting at a time")
    parser.add_argument("--noise", action="store_true", help="also count detections in noise")
    options = parser.parse_args()
    model = ModelFile.load(options.model)
    detector = Detector(model)

    main_conditions = {
        "first five": partial(from_first, detector),
        "first one": partial(from_first, detector, count=1),
        "five at random, incomplete": partial(from_random, detector),
    }
    conditions = main_conditions | {
        "first one, incomplete": partial(from_first, detector, count=1, complete=False),
        "first five, incomplete": partial(from_first, detector, complete=False),
    }
    for name, (section, change) in ABLATIONS.items() if options.ablation else ():
        settings = model.settings | {section: model.settings.get(section, {}) | change}
        conditions[name] = partial(from_first, Detector(replace(model, settings=settings)))

    validation = tasks_in(find_set(options.data, "validation") or options.data)
    table("Validation set", validation, conditions)
    if training := find_set(options.data, "training"):
        table("Cut from the training set", tasks_in(training, FEWEST_EVENTS), main_conditions)
    if options.noise:
        firsts = {task.subset: task for task in reversed(validation)}
        counts = [[subset, events_in_noise(detector, firsts[subset])] for subset in sorted(firsts)]
        print_table("Ten minutes of noise, first file of each subset", ["Subset", "Events"], counts)


if __name__ == "__main__":
    main()
