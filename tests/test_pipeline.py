"""The real stages under DVC, on a small data set with short training."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from imports import ROOT


class Project:
    def __init__(self, folder):
        self.folder = folder

    def run(self, *command, check=True):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        result = subprocess.run(
            command,
            cwd=self.folder,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
        )
        assert not check or result.returncode == 0, result.stdout + result.stderr
        return result

    def stages_run_by(self, *command):
        return re.findall(r"Running stage '(.*)'", self.run("dvc", *command).stdout)


@pytest.fixture(scope="module")
def project(tmp_path_factory, demo):
    project = Project(folder := tmp_path_factory.mktemp("project"))
    shutil.copytree(ROOT / "pipeline", folder / "pipeline")
    for name in ("dvc.yaml", ".gitignore", ".dvcignore", ".dvc/config", ".dvc/.gitignore"):
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    params = YAML().load(ROOT / "params.yaml")
    params["features"].pop("logmel")
    params["classifiers"] = {
        "masked": {**params["classifiers"]["masked"], "epochs": 3, "rounds": 1}
    }
    params["generator"].update(episodes=20, rounds=1)
    params["metric_networks"] = params["adaptive_networks"] = {}
    params["systems"] = {"dfsl": params["systems"]["dfsl"]}
    YAML().dump(params, folder / "params.yaml")
    project.run("python", "pipeline/set_param.py", "data", "source", str(demo))
    project.run("git", "init")
    project.run("dvc", "repro")
    project.run("git", "config", "user.name", "test")
    project.run("git", "config", "user.email", "test@example.invalid")
    project.run("git", "add", ".")
    project.run("git", "commit", "-m", "First run")
    return project


def test_a_run_trains_detects_and_scores(project):
    metrics = json.loads(project.run("dvc", "metrics", "show", "--json").stdout)
    assert metrics[""]["data"]["results/metrics.json"]["data"]["dfsl"]["mean_f"] > 40
    evaluation = (project.folder / "submissions/dfsl/evaluation.csv").read_text()
    assert evaluation.startswith("Audiofilename,Starttime,Endtime\nfaint_unseen.wav,")
    assert "SIMILAR" in project.run("python", "pipeline/show_results.py").stdout
    project.run("dvc", "plots", "show")
    assert "held_out_loss" in (project.folder / "dvc_plots/index.html").read_text()


def test_a_second_run_does_nothing(project):
    assert project.stages_run_by("repro") == []


def test_the_command_gives_the_stages_predictions(project, demo, cli, tmp_path):
    model = project.folder / "data/models/dfsl.safetensors"
    cli("predict", demo / "Validation_Set", "-o", tmp_path / "p.csv", "--model", model)
    staged = project.folder / "submissions/dfsl/validation.csv"
    assert (tmp_path / "p.csv").read_bytes() == staged.read_bytes()


def test_the_same_seed_trains_the_same_bytes(project):
    classifier = project.folder / "data/classifiers/masked.safetensors"
    first = classifier.read_bytes()
    assert project.stages_run_by("repro", "--force", "--single-item", "train_base@masked")
    assert classifier.read_bytes() == first


def test_a_new_threshold_only_decodes_and_scores(project):
    stages = project.stages_run_by("exp", "run", "-S", "systems.dfsl.decoding.threshold=0.9")
    assert stages == ["decode@dfsl", "score"]


def test_a_misspelt_param_is_named(project):
    params = project.folder / "params.yaml"
    params.write_text(params.read_text().replace("threshold:", "treshold:"))
    result = project.run("python", "pipeline/decode.py", "dfsl", check=False)
    assert result.stderr == "error: params.yaml: systems.dfsl.decoding.treshold: no such setting\n"
    assert result.returncode == 1
