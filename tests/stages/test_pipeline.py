"""The real stages under make and DVC, from a mock release to the zip, with short training.

The tests share one project, and run in the order of a team's work.
"""

import hashlib
import io
import json
import os
import re
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import nbclient
import nbformat
import pandas as pd
import pytest
from ruamel.yaml import YAML

from fiveshot.challenge.releases.archives import RELEASES
from fiveshot.core.model_file import ModelFile
from imports import ROOT
from zenodo import Zenodo, zipped

COPIED = (
    *("Makefile", "dvc.yaml", "pyproject.toml", "requirements.txt", ".gitignore", ".dvcignore"),
    *(".dvc/config", ".dvc/.gitignore", "data/README.md", "submissions/README.md"),
)
ZIP = "submissions/package/Tester_INST_task5.zip"


class Project:
    def __init__(self, folder):
        self.folder = folder
        (folder / ".venv").symlink_to(sys.prefix)

    def __truediv__(self, name):
        return self.folder / name

    def run(self, *command, check=True):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        result = subprocess.run(
            command,
            cwd=self.folder,
            env=os.environ | {"PATH": path, "PYTHONPATH": "pipeline"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert not check or result.returncode == 0, result.stdout
        return result.stdout

    def make(self, *arguments, check=True):
        return self.run("make", "--old-file", ".venv/.installed", *arguments, check=check)

    def commit(self, message):
        self.run("git", "add", ".")
        self.run("git", "commit", "-m", message)


def stages_in(output):
    return re.findall(r"Running stage '(.*)'", output)


def members(folder, pattern, top):
    return {f"{top}/{p.relative_to(folder)}": p.read_bytes() for p in sorted(folder.glob(pattern))}


@pytest.fixture(scope="module")
def site(demo):
    """The development set of 2024, with one odd row and one cut-off recording."""
    audio = members(demo, "[TV]*/*/*.wav", "Development_Set")
    tables = members(demo, "[TV]*/*/*.csv", "Development_Set_annotations")
    audio["Development_Set/Training_Set/X/cut.wav"] = next(iter(audio.values()))[:5000]
    tables["Development_Set_annotations/Training_Set/X/cut.csv"] = next(iter(tables.values()))
    tables[next(iter(tables))] += b"odd.wav,2,1,POS\n"
    with Zenodo() as server:
        server.files["10829604/Development_set.zip"] = zipped(audio)
        server.files["10829604/Development_set_annotations.zip"] = zipped(tables)
        server.faults["Development_set.zip"] = [(429, {"Retry-After": 1}), "drop"]
        yield server


@pytest.fixture(scope="module")
def project(tmp_path_factory, site):
    project = Project(tmp_path_factory.mktemp("project"))
    shutil.copytree(ROOT / "pipeline", project / "pipeline")
    for name in COPIED:
        (project / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, project / name)
    archives = project / "pipeline/fiveshot/challenge/releases/archives.py"
    mock = hashlib.md5(site.files["10829604/Development_set_annotations.zip"]).hexdigest()
    archives.write_text(
        archives.read_text().replace(RELEASES["dcase2024"].development.tables.md5, mock)
    )
    (project / "report").mkdir()
    (project / "report/technical_report.pdf").write_text("%PDF-1.4")

    params = YAML().load(ROOT / "params.yaml")
    params["data"]["mirror"] = site.url
    params["submission"]["authors"][0].update(lastname="Tester", email="tester@example.org")
    params["classifiers"]["masked"].update(epochs={"quick": 0.1, "full": 3}, rounds=3)
    params["generator"].update(episodes=20, rounds=1)
    YAML().dump(params, project / "params.yaml")
    project.first_run = project.make("repro", "DATA=dcase2024", "SYSTEMS=dfsl")
    project.run("git", "config", "user.name", "test")
    project.run("git", "config", "user.email", "test@example.invalid")
    return project


def test_a_release_says_its_plan_and_trains_only_what_is_selected(project):
    plan, _, run = project.first_run.partition("Running stage")
    assert "Length: full\nDevice: " in plan
    assert re.search(r"takes roughly \d+ (s|min) here: masked", plan)
    assert re.search(r"classifiers.masked:\n(  .*\n)*  epochs: 3.0\n(  .*\n)*  batch: 48", plan)
    training = [name for name in stages_in(project.first_run) if name.startswith(("train", "ext"))]
    assert training == ["extract_features@pcen", "train_base@masked", "train_generator@masked"]
    assert re.search(r"step \d+ of \d+: loss .*, held out loss .* to go", run)
    metrics = json.loads(project.run("dvc", "metrics", "show", "--json"))
    assert metrics[""]["data"]["results/metrics.json"]["data"]["dfsl"]["mean_f"] > 40


def test_the_download_and_the_training_go_on_past_faults(project, site):
    assert "429 Too Many Requests; trying again in 1 s" in project.first_run
    assert [start > 0 for _, start in site.downloads[:3]] == [False, False, True]
    row, recording = sorted((project / "data/summary/left_out.txt").read_text().splitlines())
    assert re.fullmatch(r"Training_Set/.*csv, line \d+: the end time 1 is before.*", row)
    assert recording.startswith("Training_Set/X/cut.wav: the file is cut off")
    assert "is a draft: dfsl has no predictions for the evaluation set" in project.first_run


def test_an_evaluation_set_that_comes_later_gives_a_valid_zip(project, site, demo, cli):
    evaluation = demo / "Evaluation_Set"
    for number, subset in enumerate(sorted(evaluation.iterdir()), 1):
        audio = members(evaluation, f"{subset.name}/*.wav", f"eval_{number}")
        site.files[f"7879692/eval_{number}.zip"] = zipped(audio)
    site.files["7879692/Annotations_only.zip"] = zipped(members(evaluation, "*/*.csv", "only"))
    output = project.run("python", "pipeline/tools/run_stages.py")
    assert not [name for name in stages_in(output) if name.startswith(("train", "extract"))]
    assert f"{ZIP} is ready" in output
    assert os.listdir((project / ZIP).parent) == [Path(ZIP).name]
    result = cli("check", project / ZIP, evaluation)
    assert (result.returncode, result.stderr) == (0, "")
    with zipfile.ZipFile(project / ZIP) as package:
        meta = YAML(typ="safe").load(package.read(package.namelist()[-1]))
    assert re.fullmatch(
        r"[\d.]+ min on (cpu|cuda.*)", meta["system"]["complexity"]["trainining_time"]
    )
    provenance = json.loads((project / "submissions/dfsl/provenance.json").read_text())
    summary = json.loads((project / "data/summary/training.json").read_text())
    assert provenance["training"]["data"] == {"training": summary["sha256"]}
