"""A stored search of made-up candidates, to try a review at any size without audio or a model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from fiveshot.core.model_file import ModelFile
from fiveshot.detection.method import Target
from fiveshot.survey.findings import Findings
from fiveshot.survey.options import Outputs, SearchOptions
from fiveshot.survey.search import Entry, Search
from fiveshot.survey.store import Store
from fiveshot.survey.target_file import MARK_TYPES, TargetFile

SIZE, KINDS, CALL_KINDS, SHOTS = 256, 12, 3, 5
CALL_SECONDS, SLOT_SECONDS, PER_RECORDING = 0.3, 0.5, 1000
MEASURED = {"LowFreq": 600.0, "HighFreq": 1200.0, "PeakFreq": 900.0, "SNR": 15.0}


def write_search(
    result: Path,
    count: int,
    recordings: Sequence[Path] | None = None,
    labels: Sequence[str] = ("",),
    seed: int = 0,
    seconds: float | None = None,
    rate: int = 8000,
) -> pd.DataFrame:
    """The candidates, with IsCall. Unless given, a recording lasts half a second for each of them.

    They are of several kinds. The detector likes some look-alikes better than some of the calls.
    """
    rng, store = np.random.default_rng(seed), Store(result)
    made_up = [store.result.parent / f"{n:04}.wav" for n in range(-(-count // PER_RECORDING))]
    paths = [path.absolute() for path in recordings or made_up]
    centres = rng.standard_normal((KINDS, SIZE), np.float32) / SIZE**0.5
    liking = np.r_[2, 0.5, -1, 1, 0.3, np.full(KINDS - 5, -1.5)]

    def features(kinds: np.ndarray) -> np.ndarray:
        noise = rng.standard_normal((len(kinds), SIZE), np.float32) / SIZE**0.5
        return np.asarray(centres[kinds] + 0.8 * noise, np.float16)

    entries, is_call = [], []
    for number, (path, rows) in enumerate(
        zip(paths, np.array_split(np.arange(count), len(paths)), strict=True)
    ):
        kinds, starts = rng.integers(KINDS, size=len(rows)), np.arange(len(rows)) * SLOT_SECONDS
        # No feature tells all: some of each kind are the opposite of the rest.
        is_call.append((kinds < CALL_KINDS) ^ (rng.random(len(rows)) < 0.04))
        columns = {
            "times": np.c_[starts, starts + CALL_SECONDS] + 0.1,
            "scores": expit(liking[kinds] + rng.standard_normal(len(rows))).clip(0.05, 0.999),
            "labels": rng.integers(len(labels), size=len(rows), dtype=np.int16),
            "channels": np.zeros(len(rows), np.int16),
            "measurements": np.tile(list(MEASURED.values()), (len(rows), 1)),
            "features": features(kinds),
        }
        facts: dict[str, object] = {
            "Seconds": seconds or (len(rows) + 1) * SLOT_SECONDS,
            "SearchedFrom": 0.0,
            "Rate": rate,
        }
        facts |= {"Expansion": 1, "Identity": f"{seed} {path.name}", "Unheard": [], "Notices": []}
        store.keep(key := str(number), findings := Findings(facts, columns))
        name = path.relative_to(paths[0].parent).as_posix()
        entries.append(Entry(name, findings.without_features, key=key))
    target = Target(np.full(SHOTS, CALL_SECONDS), None, {}, {}, features(np.zeros(SHOTS, int)))
    marks = pd.DataFrame({"Label": np.repeat(labels, SHOTS)}).assign(
        Starttime=lambda table: table.index + seed / 10,
        Endtime=lambda table: table["Starttime"] + CALL_SECONDS,
        Name="shots.wav",
        Identity="shots",
        Channel=0,
        IsPositive=True,
        IsComplete=False,
        **MEASURED,
    )
    model = ModelFile("adaptive", {}, {})
    learnt = TargetFile(
        model, dict.fromkeys(labels, target), marks[list(MARK_TYPES)].astype(MARK_TYPES)
    )
    search = Search(paths[0].parent, True, entries, learnt, SearchOptions(), Outputs(output=result))
    search.save()
    return search.candidates.assign(IsCall=np.concatenate(is_call))
