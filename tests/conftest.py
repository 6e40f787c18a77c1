import os
import subprocess
import sys

import numpy as np
import pytest
import soundfile
from hypothesis import settings

from fiveshot import Detector
from fiveshot.simulation.demo import SAMPLE, DemoSettings, invent_for, perform, write_demo
from imports import PIPELINE

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
os.environ["PYTHONPATH"] = str(PIPELINE)
os.environ["DVC_NO_ANALYTICS"] = "1"


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    write_demo(folder, DemoSettings(training_files=2, files_per_subset=1, calls_per_file=12))
    return folder


@pytest.fixture(scope="session")
def detector():
    return Detector.load()


class Night:
    """Two kinds of call, twelve times each."""

    def __init__(self, folder):
        rng = np.random.default_rng(5)
        take = perform(rng, SAMPLE, [invent_for(rng, SAMPLE) for _ in range(2)], turns=12)
        self.rate, self.path = take.rate, folder / "night.wav"
        soundfile.write(self.path, take.samples, take.rate, "PCM_16")
        self.samples = soundfile.read(self.path, dtype="float32")[0]
        times = take.events[["Starttime", "Endtime"]].round(4)
        self.calls, self.others = (times[take.events["kind"] == k].to_numpy() for k in (0, 1))
        self.shots, self.rest = self.calls[1:11:2], np.delete(self.calls, range(1, 11, 2), axis=0)
        self.table = folder / "shots.csv"
        self.table.write_text("start,end\n" + "".join(f"{a},{b}\n" for a, b in self.shots))


@pytest.fixture(scope="session")
def night(tmp_path_factory):
    return Night(tmp_path_factory.mktemp("night"))


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs `fiveshot` in this process, and returns what a shell would see."""
    from fiveshot.cli.app import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["fiveshot", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        code = stop.value.code
        if isinstance(code, str):
            code, err = 1, err + code
        return subprocess.CompletedProcess(arguments, code or 0, out, err)

    return run


@pytest.fixture
def detect(cli, night):
    return lambda *options, shots=night.table: cli("detect", night.path, "--shots", shots, *options)
