"""The HTML report: one file, whose size follows the number of recordings and not their length."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from fiveshot.audio.playback import describe_speed
from fiveshot.challenge.report import curves, media
from fiveshot.challenge.report.recordings import inspect
from fiveshot.challenge.scoring.bootstrap import bootstrap
from fiveshot.challenge.scoring.measure import Report
from fiveshot.core.outputs import write_text
from fiveshot.core.recording import Recording
from fiveshot.detection.events import Events
from fiveshot.detection.matching import MIN_IOU

# Each takes about 20 kB. A larger run shows fewer errors of each kind, but never none.
CLOSE_UP_BUDGET = 1000
MOST_ERRORS_PER_KIND = 2


@dataclass(frozen=True)
class SystemRun:
    name: str
    report: Report
    scores: dict[Recording, Events]
    events: dict[Recording, Events]
    threshold: float
    sweep: pd.DataFrame
    tuning: dict[str, float]
    training: dict[str, pd.DataFrame]
    """The curve of each network that the system rests on."""
    provenance: dict[str, Any]


def write_page(
    path: Path, data_name: str, runs: Sequence[SystemRun], pictures: dict[Recording, bytes]
) -> None:
    runs = sorted(runs, key=lambda run: -run.report.f_percent)
    affordable = CLOSE_UP_BUDGET // (2 * len(pictures) * len(runs))
    errors_per_kind = min(max(1, affordable), MOST_ERRORS_PER_KIND)
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(ticks=media.ticks, columns=media.COLUMNS)
    environment.filters["speed"] = describe_speed
    page = environment.get_template("page.html").render(
        data_name=data_name,
        runs=runs,
        estimates=bootstrap([run.report for run in runs]),
        provenance=[json.dumps(run.provenance, indent=1) for run in runs],
        sweeps=[
            curves.sweep_points(run.sweep, run.threshold, run.tuning["best_threshold"])
            for run in runs
        ],
        training=[
            media.figure_address(curves.training(run.training)) if run.training else None
            for run in runs
        ],
        parts=[
            inspect(r, [(run.events[r], run.scores[r]) for run in runs], errors_per_kind)
            for r in pictures
        ],
        pictures={r: media.data_address("image/jpeg", jpeg) for r, jpeg in pictures.items()},
        errors_per_kind=errors_per_kind,
        least_overlap=MIN_IOU,
        longest_clip_seconds=media.LONGEST_CLIP_SECONDS,
    )
    write_text(path, page)
