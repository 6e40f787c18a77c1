"""Times detection on a validation set, on one thread and start-up apart. Run it on idle cores.

    python benchmarks/speed.py SET_DIR [MODEL ...] [--beside SCRIPT]

The measure of the machine is librosa's time for the official baseline's features alone (load,
resample, mel, PCEN). SCRIPT is any other detector: a Python file with `detect(recordings)`.
Each is timed in a process of its own, in turns, and the median counts.
"""

import argparse
import resource
import runpy
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import soundfile
from threadpoolctl import threadpool_limits

from fiveshot.challenge.data.layout import find_recordings
from fiveshot.core.model_file import ModelFile
from fiveshot.core.printing import print_table
from fiveshot.core.recording import Recording
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL

Work = Callable[[Sequence[Recording]], object]
TURNS = 3


def librosa_features(recordings: Sequence[Recording]) -> None:
    import librosa

    for recording in recordings:
        samples, rate = librosa.load(recording.audio, sr=22_050)
        mel = librosa.feature.melspectrogram(
            y=samples * 2.0**32, sr=rate, n_fft=1024, hop_length=256
        )
        librosa.pcen(mel, sr=rate)


def our_features(recordings: Sequence[Recording]) -> None:
    from fiveshot.audio.file import AudioFile
    from fiveshot.methods.patches.front_end.mel import MelSettings, spectrogram_blocks

    for recording in recordings:
        with AudioFile(recording.audio) as audio:
            for _ in spectrogram_blocks(audio, MelSettings()):
                pass


def detection(model: Path, recordings: Sequence[Recording]) -> None:
    from fiveshot.challenge.predict import score_recordings
    from fiveshot.methods.catalogue import load_method

    score_recordings(load_method(ModelFile.load(model))[0], recordings, jobs=1)


def another_detector(script: Path, recordings: Sequence[Recording]) -> None:
    runpy.run_path(str(script))["detect"](recordings)


def measure(work: Work, recordings: Sequence[Recording]) -> tuple[float, float]:
    """CPU seconds, after one file has paid for imports, and peak megabytes."""
    work(recordings[:1])
    with threadpool_limits(1):
        start = time.process_time()
        work(recordings)
        return time.process_time() - start, resource.getrusage(
            resource.RUSAGE_SELF
        ).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("models", type=Path, nargs="*")
    parser.add_argument("--beside", type=Path, nargs="+", default=[])
    options = parser.parse_args()
    recordings = find_recordings(options.folder)
    works: dict[str, Work] = {
        "librosa features": librosa_features,
        "our features": our_features,
        "bundled detector": partial(detection, BUNDLED_MODEL),
        **{model.stem: partial(detection, model) for model in options.models},
        **{script.stem: partial(another_detector, script) for script in options.beside},
    }
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        turns = [
            [pool.submit(measure, work, recordings).result() for work in works.values()]
            for _ in range(TURNS)
        ]
    measured = np.median(turns, axis=0)
    hours = sum(soundfile.info(recording.audio).duration for recording in recordings) / 3600
    print_table(
        f"{len(recordings)} recordings, one thread",
        ["Work", "CPU seconds an hour", "Against librosa", "Peak MB"],
        (
            [name, seconds / hours, f"{seconds / measured[0, 0]:.2f}", round(megabytes)]
            for name, (seconds, megabytes) in zip(works, measured, strict=True)
        ),
    )


if __name__ == "__main__":
    main()
