"""Times training, alone and beside another job, then a second worker and scoring. Use idle cores.

python benchmarks/throughput.py SET_DIR
"""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import torch

from fiveshot.challenge.data.layout import find_recordings
from fiveshot.challenge.predict import score_recordings
from fiveshot.core.model_file import ModelFile
from fiveshot.core.parallel import map_files
from fiveshot.core.printing import print_table
from fiveshot.core.weights import channels_last
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from fiveshot.methods.catalogue import load_method
from fiveshot.methods.dfsl.classifier import ClassifierLearner, ClassifierTraining
from fiveshot.methods.dfsl.network import DfslNetwork, DfslSettings
from fiveshot.methods.patches.front_end.mel import MelSettings
from fiveshot.methods.patches.front_end.store import write_store
from fiveshot.methods.patches.network.encoders import EncoderSettings
from fiveshot.methods.patches.training.events import EventBank, MaskingSettings
from timing import FIVESHOT, run

STEPS = 10
ADAPTIVE_STEPS = """
import timeit
from fiveshot.methods.adaptive.training import learner as adaptive
settings = adaptive.AdaptiveTraining()
network = adaptive.channels_last(adaptive.AdaptiveNetwork(settings.network, settings.bands.bands))
learner = adaptive.AdaptiveLearner(network, settings, 0)
batch = learner.batch(0, held_out=False)
times = timeit.repeat(lambda: learner.measure(batch)["loss"].backward(), number=1, repeat=41)
print(sum(times[1:]) / 40)
"""


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    work()
    start = time.perf_counter()
    for _ in range(repeats):
        work()
    return (time.perf_counter() - start) / repeats


def training() -> dict[str, float]:
    """On the official baseline's 17-frame segments, on one thread."""
    torch.set_num_threads(1)
    rng, encoder = np.random.default_rng(0), EncoderSettings(frames=17, pooled=(4, 2))
    events = [list(rng.standard_normal((50, 30, 128)).astype("f2")) for _ in range(20)]
    bank = EventBank(list(map(str, range(20))), events, MelSettings())
    settings = ClassifierTraining(encoder=encoder, masking=MaskingSettings(enabled=True))
    batch = torch.randn(settings.batch, 17, 128), torch.zeros(settings.batch, dtype=torch.long)

    def step_seconds(prepare: Callable[[DfslNetwork], DfslNetwork], patches: torch.Tensor) -> float:
        learner = ClassifierLearner(
            prepare(DfslNetwork(DfslSettings(encoder=encoder, classes=20))), bank, settings, 0
        )
        optimiser = learner.optimiser()

        def step() -> None:
            optimiser.zero_grad()
            learner.measure((patches, batch[1]))["loss"].backward()
            optimiser.step()

        return seconds(step, STEPS)

    ours = step_seconds(channels_last, batch[0])
    # The same network in float32, which also keeps the faster memory layout of its input.
    with patch("fiveshot.core.devices.fast_format", return_value=torch.float32):
        plain = step_seconds(lambda network: network, batch[0])
    loader = ClassifierLearner(
        DfslNetwork(DfslSettings(encoder=encoder, classes=20)), bank, settings, 0
    )
    numbers = iter(range(10**6))
    loading = seconds(lambda: loader.batch(next(numbers), held_out=False), 200)
    return {
        "ResNet training, segments a second": settings.batch / ours,
        "The same in plain float32": settings.batch / plain,
        "The loader alone, segments a second": settings.batch / loading,
        "Waiting for data, percent of a step": 100 * loading / (loading + ours),
    }


def beside_another_job() -> dict[str, float]:
    """The adaptive network on all cores, in a new process that loads torch as a stage does."""
    command = [sys.executable, "-c", ADAPTIVE_STEPS]
    alone = float(subprocess.check_output(command))
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as other:
        try:
            beside = float(subprocess.check_output(command))
        finally:
            other.kill()
    return {"An adaptive step, seconds": alone, "The same beside a busy process": beside}


def second_worker(folder: Path, scratch: Path) -> dict[str, float]:
    recordings, (method, _) = find_recordings(folder), load_method(ModelFile.load(BUNDLED_MODEL))
    paths = [(recording.audio, scratch / f"{recording.key}.h5") for recording in recordings]
    works: dict[str, Callable[[int], object]] = {
        "features": lambda jobs: map_files(
            partial(write_store, settings=MelSettings()), paths, "", jobs
        ),
        "the bundled detector": lambda jobs: score_recordings(method, recordings, jobs=jobs),
    }
    return {
        f"Two workers against one, {name}": seconds(partial(work, 1)) / seconds(partial(work, 2))
        for name, work in works.items()
    }


def scoring(scratch: Path) -> dict[str, float]:
    """100,000 predictions in one file, against 20,000 events."""
    rng = np.random.default_rng(0)
    (scratch / "set/A").mkdir(parents=True)
    for path, count, label in (("set/A/a.csv", 20_000, ",POS"), ("p.csv", 100_000, "")):
        rows = (
            f"a.wav,{t:.4f},{t + 0.2:.4f}{label}\n" for t in np.sort(rng.uniform(0, 20_000, count))
        )
        (scratch / path).write_text(
            f"Audiofilename,Starttime,Endtime{label and ',Q'}\n{''.join(rows)}"
        )
    return {
        "Scoring 100,000 predictions, seconds": run(
            [*FIVESHOT, "score", "p.csv", "set"], scratch
        ).seconds
    }


def main(folder: str) -> None:
    with TemporaryDirectory() as scratch:
        figures = training() | beside_another_job()
        figures |= second_worker(Path(folder), Path(scratch)) | scoring(Path(scratch))
    print_table(
        "Speeds",
        ["Figure", "Value"],
        ([name, f"{value:.2f}"] for name, value in figures.items()),
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
