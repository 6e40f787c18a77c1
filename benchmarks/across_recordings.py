"""For accuracy.py: examples from some recordings of a survey, and a search of the others."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile

from fiveshot.audio.samples import AudioArray
from fiveshot.audio.source import OnDisk, Source, opened
from fiveshot.core.intervals import as_intervals, iou, no_intervals, overlaps
from fiveshot.core.labelled import ClassEvents
from fiveshot.core.model_file import ModelFile
from fiveshot.detection.decoding import DecodingSettings, decode
from fiveshot.detection.events import Events
from fiveshot.detection.examples import Examples, Marked
from fiveshot.detection.matching import MIN_IOU
from fiveshot.detection.method import Target
from fiveshot.detection.scanning import scan
from fiveshot.methods.catalogue import load_method

TIMES = ["Starttime", "Endtime"]
FALSE_ALARMS = 20
# Further examples come from one recording in this many. The others are searched.
TEACHING_STEP = 2


class Searcher:
    def __init__(self, model: ModelFile) -> None:
        self.method, model = load_method(model)
        self._decoding = DecodingSettings.of(model)
        self.threshold = self._decoding.threshold

    def candidates(self, target: Target, source: Source, start: float = 0) -> Events:
        with opened(source) as audio:
            scores = scan(self.method, target, audio, start)
        return decode(scores, target.shot_seconds, self._decoding.for_candidates)


class Survey:
    """A folder of recordings/, calls.csv with every call, and shots/ with a table for each task."""

    def __init__(self, folder: Path) -> None:
        self.name, self.recordings = folder.name, sorted((folder / "recordings").iterdir())
        calls = pd.read_csv(folder / "calls.csv").groupby(["Audiofilename", "Label"])
        self._calls = {key: as_intervals(rows[TIMES]) for key, rows in calls}
        self.tasks: list[tuple[str, Marked]] = []
        for table in map(pd.read_csv, sorted(folder.glob("shots/*.csv"))):
            source = OnDisk(folder / "recordings" / table["Audiofilename"][0])
            self.tasks.append((table["Label"][0], Marked(source, as_intervals(table[TIMES]))))
        self.labels = sorted({label for label, _ in self.tasks})

    def events(self, path: Path, label: str) -> ClassEvents:
        none = no_intervals()
        return ClassEvents(*(self._calls.get((path.name, n), none) for n in (label, "Unknown")))

    def others(self, marked: Marked) -> list[Path]:
        return [path for path in self.recordings if OnDisk(path) != marked.source]


def surveys_in(data: Path) -> list[Survey]:
    return [Survey(calls.parent) for calls in sorted(data.glob("Surveys/*/calls.csv"))]


def judged(
    searcher: Searcher, target: Target, survey: Survey, label: str, paths: Sequence[Path]
) -> pd.DataFrame:
    """Every candidate that no unknown span excuses, best first. Each call is hit at most once."""
    tables = []
    for path in paths:
        found, truth = searcher.candidates(target, OnDisk(path)), survey.events(path, label)
        call, unknown = (
            _best_match(found.times, spans) for spans in (truth.positives, truth.unknown)
        )
        table = pd.DataFrame(found.times, columns=TIMES)
        table = table.assign(path=str(path), score=found.scores, call=call)
        table["is_other"] = ~overlaps(found.times, np.r_[truth.positives, truth.unknown])
        tables.append(table[(call >= 0) | (unknown < 0)])
    ranked = pd.concat(tables).sort_values("score", ascending=False, kind="stable")
    return ranked.assign(is_hit=(ranked["call"] >= 0) & ~ranked.duplicated(["path", "call"]))


def _best_match(found: np.ndarray, spans: np.ndarray) -> np.ndarray:
    overlap = np.c_[np.full(len(found), MIN_IOU), iou(found[:, None], spans)]
    return overlap.argmax(axis=1) - 1


def search(
    searcher: Searcher,
    examples: Sequence[Marked],
    survey: Survey,
    label: str,
    paths: Sequence[Path],
) -> dict[str, float]:
    ranked = judged(
        searcher, searcher.method.learn(Examples(tuple(examples))), survey, label, paths
    )
    calls = sum(len(survey.events(path, label).positives) for path in paths)
    hours = sum(soundfile.info(path).duration for path in paths) / 3600
    is_hit, is_reported = (
        ranked["is_hit"].to_numpy(),
        ranked["score"].to_numpy() >= searcher.threshold,
    )
    precision = is_hit.cumsum() / np.arange(1, len(is_hit) + 1)
    return {
        "AP": 100 * precision[is_hit].sum() / calls,
        "F": 200 * (is_hit & is_reported).sum() / (is_reported.sum() + calls),
        "F if judged rightly": 200 * is_hit.sum() / (is_hit.sum() + calls),
        "Recall": 100 * (is_hit & is_reported).sum() / calls,
        "False alarms an hour": (~is_hit & is_reported).sum() / hours,
        "Candidates an hour": len(ranked) / hours,
    }


def kinds_of_example(searcher: Searcher, survey: Survey) -> Iterator[tuple[str, dict[str, float]]]:
    """Each task's figures with each kind of example, all on the same remaining recordings."""
    for number, (label, own) in enumerate(survey.tasks):
        others = survey.others(own)
        present = [path for path in others if len(survey.events(path, label).positives)]
        absent = [path for path in others if path not in present]
        teaching = present[1::TEACHING_STEP] + absent[1::TEACHING_STEP]
        remaining = [path for path in others if path not in teaching]
        spread = _spread(
            np.random.default_rng(number), own, survey, label, present[1::TEACHING_STEP]
        )
        found = judged(searcher, searcher.method.learn(Examples((own,))), survey, label, teaching)
        # A piece of a true call is a false alarm to the score, but nobody would mark it as one.
        alarms = found[found["is_other"]].head(FALSE_ALARMS).groupby("path")
        negatives = [
            Marked(OnDisk(Path(str(path))), negatives=as_intervals(rows[TIMES]))
            for path, rows in alarms
        ]
        for kind, examples in {
            "Five shots from one recording": [own],
            "The same, and twenty false alarms": [own, *negatives],
            "The same five as tight clips": _clips(own),
            "Five shots from several recordings": spread,
        }.items():
            yield kind, search(searcher, examples, survey, label, remaining)


def _spread(
    rng: np.random.Generator, own: Marked, survey: Survey, label: str, paths: Sequence[Path]
) -> list[Marked]:
    """Five random calls, from the task's recording and as many of the others as there are."""
    offered = [replace(own, positives=rng.permutation(own.positives))] + [
        Marked(OnDisk(paths[i]), rng.permutation(survey.events(paths[i], label).positives))
        for i in rng.permutation(len(paths))[:4]
    ]
    turns = [i for turn in range(5) for i, m in enumerate(offered) if turn < len(m.positives)][:5]
    return [
        replace(m, positives=as_intervals(m.positives[: turns.count(i)]))
        for i, m in enumerate(offered)
    ]


def _clips(marked: Marked) -> list[Marked]:
    with opened(marked.source) as audio:
        spans = np.round(marked.positives * audio.rate).astype(int)
        clips = [AudioArray(audio.read(*span), audio.rate) for span in spans]
    return [Marked(clip, as_intervals([0, clip.seconds]), is_clip=True) for clip in clips]
