"""Measures a search for many labels at once, such as every syllable of a song.

    python benchmarks/labels.py SUBSET_DIR [--model FILE]

SUBSET_DIR holds recordings beside tables with a column for each class. Five calls of each class
are its shots, and an event counts only if it has the right label.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from fiveshot import Detector
from fiveshot.challenge.data.annotations import read_classes
from fiveshot.challenge.data.layout import find_recordings
from fiveshot.core.printing import print_table
from fiveshot.core.recording import Recording
from fiveshot.detection.matching import matched

SHOTS = 5
TIMES = ["Starttime", "Endtime"]


def f_percent(detector: Detector, recording: Recording, at_random: bool, compete: bool) -> float:
    rng, shots, rest = np.random.default_rng(0), [], {}
    for label, events in read_classes(recording.table).items():
        if len(calls := events.positives) > SHOTS:
            calls = rng.permutation(calls) if at_random else calls
            shots.append(pd.DataFrame(calls[:SHOTS], columns=TIMES).assign(Label=f"call {label}"))
            rest[f"call {label}"] = calls[SHOTS:]
    found = detector.detect(recording.audio, pd.concat(shots), compete=compete)
    hits = sum(
        matched(found.loc[found["Label"] == label, TIMES].to_numpy(), calls)[0].sum()
        for label, calls in rest.items()
    )
    return float(200 * hits / (len(found) + sum(map(len, rest.values()))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", type=Path)
    options = parser.parse_args()
    detector = Detector.load(options.model)
    conditions = {
        "First five": (False, True),
        "Five at random": (True, True),
        "First five, --no-compete": (False, False),
    }
    print_table(
        "F in percent, over all labels",
        ["Recording", *conditions],
        (
            [recording.stem, *(f_percent(detector, recording, *c) for c in conditions.values())]
            for recording in find_recordings(options.folder)
        ),
    )


if __name__ == "__main__":
    main()
