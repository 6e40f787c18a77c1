"""Times `fiveshot detect`, start-up included, on synthetic recordings of growing length.

    python benchmarks/length.py [HOURS ...]

The recordings are written to a temporary folder: 160 MB for each hour.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import soundfile

from fiveshot.core.printing import print_table
from fiveshot.simulation.demo import write_sample
from timing import FIVESHOT, run


def measure(folder: Path, hours: float) -> list[object]:
    samples, rate = soundfile.read(folder / "sample.wav", dtype="int16")
    with soundfile.SoundFile(folder / "long.wav", "w", rate, 1, format="RF64") as file:
        for _ in range(round(hours * 3600 * rate / len(samples))):
            file.write(samples)
    cost = run([*FIVESHOT, "detect", "long.wav", "--shots", "shots.csv", "-o", "found.csv"], folder)
    events = len((folder / "found.csv").read_text().splitlines()) - 1
    return [f"{hours:g}", cost.seconds, cost.megabytes, events]


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_sample(folder / "sample.wav", folder / "shots.csv")
        rows = [measure(folder, float(hours)) for hours in sys.argv[1:] or (0.1, 1, 10)]
    print_table("fiveshot detect", ["Hours", "Seconds", "Peak MB", "Events"], rows)


if __name__ == "__main__":
    main()
