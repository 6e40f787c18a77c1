"""Times field work through the command and through Python, on an input and on ten times as much.

    python benchmarks/breadth.py [CASE ...] [--python]

All sound is synthetic, and start-up is included. It needs 2 GB in the temporary folder. Run it on
idle cores. `review.py` and `review_page.py` time the review.
"""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import soundfile

from fiveshot.core.printing import print_table
from fiveshot.simulation.demo import SAMPLE, invent_for, perform
from timing import FIVESHOT, Cost, run

SHOTS = 5
CLIP_SECONDS = 5
ULTRASOUND_SPEED = 16


@dataclass(frozen=True)
class Work:
    audio: str
    options: dict[str, object] = field(default_factory=dict)


class Sounds:
    """A minute with three kinds of call, from which every input is made."""

    def __init__(self, folder: Path) -> None:
        rng = np.random.default_rng(11)
        self.take = perform(rng, SAMPLE, [invent_for(rng, SAMPLE) for _ in range(3)], turns=32)
        self.folder, self.seconds = folder, len(self.take.samples) / self.take.rate
        self.calls = self.take.events.query("kind == 0")[["Starttime", "Endtime"]]
        self.write("first.wav", self.seconds)
        self.calls[:SHOTS].to_csv(folder / "shots.csv", index=False)

    def write(self, name: str, seconds: float, speed: int = 1) -> None:
        samples, left = self.take.samples, round(seconds * speed * self.take.rate)
        with soundfile.SoundFile(self.folder / name, "w", speed * self.take.rate, 1) as file:
            for start in range(0, left, len(samples)):
                file.write(samples[: left - start])

    def season(self, name: str, copies: int) -> list[str]:
        """Dated links to one recording, at ten sites."""
        starts = pd.date_range("2025-04-01", periods=copies, freq="61min")
        names = [f"site{n % 10}/{start:%Y%m%d_%H%M%S}.wav" for n, start in enumerate(starts)]
        for link in names:
            (path := self.folder / "season" / link).parent.mkdir(parents=True, exist_ok=True)
            path.hardlink_to(self.folder / name)
        return names


def one_recording(sounds: Sounds, hours: float) -> Work:
    sounds.write("long.wav", 3600 * hours)
    return Work("long.wav")


def mp3(sounds: Sounds, hours: float) -> Work:
    sounds.write("long.mp3", 3600 * hours)
    return Work("long.mp3")


def ultrasound(sounds: Sounds, minutes: float) -> Work:
    sounds.write("bats.wav", 60 * minutes, ULTRASOUND_SPEED)
    (sounds.calls[:SHOTS] / ULTRASOUND_SPEED).to_csv(sounds.folder / "shots.csv", index=False)
    return Work("bats.wav")


def season_hours(sounds: Sounds, hours: float) -> Work:
    sounds.write("hour.wav", 3600)
    sounds.season("hour.wav", round(hours))
    return Work("first.wav", {"folder": "season", "summary": "summary"})


def recordings(sounds: Sounds, count: float) -> Work:
    sounds.write("clip.wav", CLIP_SECONDS)
    sounds.season("clip.wav", round(count))
    return Work("first.wav", {"folder": "season", "summary": "summary"})


def examples(sounds: Sounds, count: float) -> Work:
    names = sounds.season("first.wav", round(count / 10))
    shots = pd.concat(sounds.calls[:10].assign(Audiofilename=name) for name in names)
    shots.to_csv(sounds.folder / "shots.csv", index=False)
    return Work("season")


def labels(sounds: Sounds, count: float) -> Work:
    """In an hour of FLAC. Each label has shots of its own, of one of the three kinds."""
    sounds.write("long.flac", 3600)
    kinds = [rows[["Starttime", "Endtime"]] for _, rows in sounds.take.events.groupby("kind")]
    shots = [kinds[n % 3][n // 3 :][:SHOTS].assign(Label=f"call {n}") for n in range(round(count))]
    pd.concat(shots).to_csv(sounds.folder / "shots.csv", index=False)
    return Work("long.flac")


def clips(sounds: Sounds, hours: float) -> Work:
    sounds.write("long.wav", 3600 * hours)
    return Work("long.wav", {"clips": "clips", "plot": "plot.png"})


CASES: dict[str, tuple[Callable[[Sounds, float], Work], float, str]] = {
    "length": (one_recording, 1, "hours in one WAV"),
    "season": (season_hours, 10, "hours in a season"),
    "recordings": (recordings, 1000, f"recordings of {CLIP_SECONDS} s"),
    "examples": (examples, 100, "examples, ten a recording"),
    "labels": (labels, 1, "labels in an hour"),
    "mp3": (mp3, 0.2, "hours in one MP3"),
    "ultrasound": (ultrasound, 1, "minutes at 353 kHz"),
    "clips": (clips, 0.1, "hours, with clips and a plot"),
}


def command(work: Work, in_python: bool) -> list[object]:
    options = {"shots": "shots.csv", "output": "found.csv"} | work.options
    if in_python:
        call = f"fiveshot.Detector.load().detect({work.audio!r}, **{options!r})"
        return [sys.executable, "-c", f"import fiveshot; {call}"]
    flags = [f"--{name.replace('folder', 'in')}={value}" for name, value in options.items()]
    return [*FIVESHOT, "detect", work.audio, *flags]


def measure(case: str, size: float, in_python: bool) -> tuple[Cost, Cost]:
    """The first run, and a second that has nothing left to search."""
    with TemporaryDirectory() as name:
        arguments = command(CASES[case][0](Sounds(Path(name)), size), in_python)
        return run(arguments, Path(name)), run(arguments, Path(name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=", ".join(CASES))
    parser.add_argument("--python", action="store_true", help="call Detector, not the command")
    options = parser.parse_args()
    rows = []
    for case in options.cases or CASES:
        _, small, unit = CASES[case]
        for size in (small, 10 * small):
            first, again = measure(case, size, options.python)
            rows.append([f"{size:g} {unit}", first.seconds, first.megabytes, again.seconds])
    print_table("detect", ["Input", "Seconds", "Peak MB", "Seconds again"], rows)


if __name__ == "__main__":
    main()
