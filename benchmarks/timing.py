"""Runs a command, and measures it from outside."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

FIVESHOT = (sys.executable, "-m", "fiveshot")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: int


def run(command: Sequence[object], folder: Path) -> Cost:
    """Wall time and peak memory, start-up included."""
    print(f"Timing {' '.join(map(str, command[1:]))}", file=sys.stderr)
    with TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), cwd=folder, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            output.seek(0)
            sys.exit(f"{command} failed:\n{output.read()}")
    return Cost(time.perf_counter() - start, round(usage.ru_maxrss / 1024))
