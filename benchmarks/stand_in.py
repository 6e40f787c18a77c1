"""Makes a synthetic data set of the challenge's size, for testing time, memory and extreme shapes.

    python benchmarks/stand_in.py TABLES OUT [--backgrounds FOLDER] [--training-hours 21]

TABLES holds <SUBSET>/<name>.csv, such as the challenge's validation annotations. Each table gets
audio with invented calls at its times. The training set is invented whole.
"""

import argparse
import shutil
from pathlib import Path

import numpy as np
import pandas as pd

from fiveshot.challenge.data.annotations import read_classes
from fiveshot.challenge.data.layout import AUDIO_SUFFIXES, SET_FOLDERS, find_recordings
from fiveshot.core.parallel import map_files
from fiveshot.simulation.timeline import TimelineSettings, render_timeline

# The shape of the challenge's training set: files, and their share of its hours, classes, events,
# typical event length and sample rate.
TRAINING_SUBSETS = {
    "NIGHT": (5, 0.48, 11, 9026, 0.15, 24_000),
    "LOW": (5, 0.24, 5, 611, 1.5, 6000),
    "SHORT": (3, 0.06, 5, 1651, 0.13, 8000),
    "MANY": (161, 0.22, 26, 2941, 1.4, 22_050),
}


def write_training_tables(folder: Path, hours: float) -> dict[str, int]:
    """Returns each subset's sample rate."""
    rng = np.random.default_rng(0)
    for subset, (files, share, classes, events, length, _) in TRAINING_SUBSETS.items():
        (folder / subset).mkdir(parents=True)
        count, seconds = max(2, round(events / files * hours / 21)), 3600 * hours * share / files
        for number in range(files):
            starts = np.sort(rng.uniform(0, seconds, count))
            table = pd.DataFrame(
                {"Starttime": starts, "Endtime": starts + length * rng.uniform(0.5, 1.5, count)}
            )
            kinds = (
                rng.integers(classes, size=count)
                if files < classes * 2
                else np.full(count, number % classes)
            )
            labels = {
                f"c{kind}": np.where(kinds == kind, "POS", "NEG") for kind in np.unique(kinds)
            }
            table.assign(**labels).to_csv(folder / subset / f"{subset}_{number}.csv", index=False)
    return {subset: shape[-1] for subset, shape in TRAINING_SUBSETS.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument(
        "--backgrounds", type=Path, help="recordings of noise to lay the calls over"
    )
    parser.add_argument("--training-hours", type=float, default=21)
    options = parser.parse_args()
    noises = sorted(options.backgrounds.iterdir()) if options.backgrounds else []
    noises = [path for path in noises if path.suffix.lower() in AUDIO_SUFFIXES]
    training, validation = (
        options.out / SET_FOLDERS[split] for split in ("training", "validation")
    )
    rates = write_training_tables(training, options.training_hours)
    for recording in find_recordings(options.tables):
        (validation / recording.subset).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(recording.table, validation / recording.subset / recording.table.name)
    recordings = [*find_recordings(validation), *find_recordings(training)]

    def render(number: int) -> None:
        recording = recordings[number]
        classes = [np.r_[c.positives, c.unknown] for c in read_classes(recording.table).values()]
        seconds = max(spans[:, 1].max(initial=0) for spans in classes) + 5
        settings = TimelineSettings(rate=rates.get(recording.subset, 44_100))
        render_timeline(
            recording.audio, classes, seconds, np.random.default_rng(number), settings, noises
        )

    map_files(render, range(len(recordings)), "Rendering")


if __name__ == "__main__":
    main()
