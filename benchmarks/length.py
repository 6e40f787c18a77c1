"""Times `fiveshot detect`, start-up included, on synthetic recordings of growing length.

    python benchmarks/length.py [HOURS ...]

The recordings are written to a temporary folder: 160 MB for each hour.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import soundfile

from fiveshot.reporting.tables import print_table
from fiveshot.simulation.demo import write_sample


def measure(folder: Path, hours: float) -> list[object]:
    samples, rate = soundfile.read(folder / "sample.wav", dtype="int16")
    with soundfile.SoundFile(folder / "long.wav", "w", rate, 1, format="RF64") as file:
        for _ in range(round(hours * 3600 * rate / len(samples))):
            file.write(samples)
    command = [sys.executable, "-m", "fiveshot", "detect", "long.wav", "--shots", "shots.csv"]
    start = time.perf_counter()
    process = subprocess.Popen([*command, "-o", "found.csv"], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("fiveshot detect failed")
    events = len((folder / "found.csv").read_text().splitlines()) - 1
    return [f"{hours:g}", time.perf_counter() - start, round(usage.ru_maxrss / 1024), events]


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_sample(folder / "sample.wav", folder / "shots.csv")
        rows = [measure(folder, float(hours)) for hours in sys.argv[1:] or (0.1, 1, 10)]
    print_table("fiveshot detect", ["Hours", "Seconds", "Peak MB", "Events"], rows)


if __name__ == "__main__":
    main()
