"""The HTML report: one file, whose size follows the number of recordings and not their length."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, StrictUndefined

from fiveshot.audio.file import AudioFile
from fiveshot.challenge.data.annotations import ClassEvents, read_target
from fiveshot.challenge.data.layout import Recording
from fiveshot.challenge.report.media import COLUMNS, clip_address, data_address, figure_address
from fiveshot.challenge.scoring.bootstrap import bootstrap
from fiveshot.challenge.scoring.measure import Report, after_shots, judge
from fiveshot.core.arrays import Floats, ScoredIntervals
from fiveshot.core.intervals import overlaps, union
from fiveshot.core.outputs import write_text
from fiveshot.detection.shots import CHALLENGE_SHOTS
from fiveshot.reporting import curves

# The better systems get theirs first.
MOST_CLIPS = 500


@dataclass(frozen=True)
class SystemRun:
    name: str
    report: Report
    scores: dict[Recording, ScoredIntervals]
    events: dict[Recording, ScoredIntervals]
    sweep: pd.DataFrame
    tuning: dict[str, float]
    provenance: dict[str, Any]


def _bars(intervals: Floats, seconds: float) -> str:
    """An SVG path. Events are snapped to pixels and joined, so their number costs nothing."""
    pixels = np.round(intervals[:, :2] / seconds * COLUMNS)
    pixels[:, 1] = np.maximum(pixels[:, 1], pixels[:, 0] + 2)
    return "".join(f"M{start:.0f} 0H{end:.0f}" for start, end in union(pixels))


def _strips(
    run: SystemRun, recording: Recording, queries: ClassEvents, seconds: float
) -> dict[str, Any]:
    events, scores = run.events[recording], run.scores[recording]
    hit, is_false, found = judge(events[:, :2], queries)
    false_alarms, misses = events[is_false], queries.positives[~found]
    worst = {}
    if len(false_alarms):
        worst["false alarm"] = false_alarms[false_alarms[:, 2].argmax(), :2]
    if len(misses):
        # The miss that scored least is the one that no threshold would have saved.
        near = scores[overlaps(scores, misses)]
        best = [near[overlaps(near, miss[None]), 2].max(initial=0) for miss in misses]
        worst["miss"] = misses[np.argmin(best)]
    rows = {"hit": events[hit], "false": false_alarms, "miss": misses}
    paths = {kind: _bars(intervals, seconds) for kind, intervals in rows.items()}
    return {"paths": paths, "worst": worst, "counts": run.report.files[recording]}


def _recording(
    recording: Recording, picture: bytes, runs: Sequence[SystemRun], allowance: int
) -> dict[str, Any]:
    reference = read_target(recording.table)
    shots, queries = reference.positives[:CHALLENGE_SHOTS], after_shots(reference, CHALLENGE_SHOTS)
    with AudioFile(recording.audio) as audio:
        systems = [_strips(run, recording, queries, audio.seconds) for run in runs]
        wanted = [shots[0], *(span for system in systems for span in system["worst"].values())]
        spans = list(dict.fromkeys(map(tuple, wanted)))[:allowance]
        clips = [clip_address(audio, *span) for span in spans]
    for system in systems:
        system["worst"] = [
            {"kind": kind, "start": span[0], "clip": spans.index(tuple(span))}
            for kind, span in system["worst"].items()
            if tuple(span) in spans
        ]
    return {
        "key": recording.key,
        "seconds": audio.seconds,
        "top_khz": audio.rate / 2000,
        "picture": data_address("image/jpeg", picture),
        "shots": _bars(shots, audio.seconds),
        "systems": systems,
        "clips": clips,
    }


def write_page(
    path: Path,
    data_name: str,
    runs: Sequence[SystemRun],
    pictures: dict[Recording, bytes],
    training: dict[str, pd.DataFrame],
) -> None:
    runs = sorted(runs, key=lambda run: -run.report.f_percent)
    allowance = max(3, MOST_CLIPS // len(pictures))
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))
    page = template.render(
        data_name=data_name,
        runs=runs,
        estimates=bootstrap([run.report for run in runs]),
        provenance=[json.dumps(run.provenance, indent=1) for run in runs],
        precision_recall=figure_address(curves.precision_recall({r.name: r.sweep for r in runs})),
        training=figure_address(curves.training(training)),
        recordings=[_recording(r, picture, runs, allowance) for r, picture in pictures.items()],
        columns=COLUMNS,
    )
    write_text(path, page)
