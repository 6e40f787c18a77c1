"""The real stages under DVC, on a small data set with short training."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import nbclient
import nbformat
import pandas as pd
import pytest
from ruamel.yaml import YAML

from fiveshot.core.model_file import ModelFile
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
    shutil.copytree(ROOT / "report", folder / "report")
    params["submission"]["systems"] = ["dfsl"]
    params["features"].pop("logmel")
    params["classifiers"] = {
        "masked": {**params["classifiers"]["masked"], "epochs": 3, "rounds": 3}
    }
    params["generator"].update(episodes=20, rounds=1)
    params["metric_networks"] = params["adaptive_networks"] = {}
    params["systems"] = {"dfsl": params["systems"]["dfsl"]}
    YAML().dump(params, folder / "params.yaml")
    project.run(
        "python", "pipeline/tools/set_param.py", "data", "source", os.path.relpath(demo, folder)
    )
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
    assert "SIMILAR" in project.run("python", "pipeline/tools/show_results.py").stdout
    project.run("dvc", "plots", "show")
    assert "held_out_loss" in (project.folder / "dvc_plots/index.html").read_text()


def test_a_second_run_does_nothing(project):
    assert project.stages_run_by("repro") == []


def test_the_command_gives_the_stages_predictions(project, demo, cli, tmp_path):
    model = project.folder / "data/models/dfsl.safetensors"
    cli("predict", demo / "Validation_Set", "-o", tmp_path / "p.csv", "--model", model)
    staged = project.folder / "submissions/dfsl/validation.csv"
    assert (tmp_path / "p.csv").read_bytes() == staged.read_bytes()


def test_the_package_is_a_draft_that_says_what_made_it(project, cli):
    package = project.folder / "submissions/package/DRAFT_Surname_INST_task5.zip"
    errors = cli("check", package, project.folder / "data/raw/evaluation").stderr.splitlines()
    assert [line.rsplit(": ", 1)[1][:12] for line in errors if line.startswith("error")] == [
        "an author is",
        "no <Surname>",
    ]
    provenance = json.loads((project.folder / "submissions/dfsl/provenance.json").read_text())
    summary = json.loads((project.folder / "data/summary/training.json").read_text())
    assert provenance["training"]["data"] == {"training": summary["sha256"]}
    assert provenance["predictions"]["params"]["detection"]["negatives"]["strategy"] == "reselect"


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_and_draws(project, path):
    (project.folder / "notebooks").mkdir(exist_ok=True)
    notebook = nbformat.read(path, 4)
    nbclient.execute(notebook, cwd=str(project.folder / "notebooks"))
    assert "image/png" in notebook.cells[-1].outputs[-1].data


def test_killed_training_resumes_to_the_same_weights_but_not_under_other_params(project):
    classifier, params = (
        project.folder / "data/classifiers/masked.safetensors",
        project.folder / "params.yaml",
    )
    first, original = ModelFile.load(classifier), params.read_text()
    command = [sys.executable, "pipeline/stages/train_base.py", "masked"]
    process = subprocess.Popen(command, cwd=project.folder)
    while not (checkpoints := list(project.folder.glob("data/checkpoints/*/[!.]*.pt"))):
        assert process.poll() is None
        time.sleep(0.005)
    process.kill()
    process.wait()
    content = checkpoints[0].read_bytes()
    params.write_text(original.replace("epochs: 3", "epochs: 1"))
    assert "resuming" not in project.run(*command).stderr
    params.write_text(original)
    checkpoints[0].parent.mkdir()
    checkpoints[0].write_bytes(content)
    assert "resuming" in project.run(*command).stderr
    assert ModelFile.load(classifier).digest == first.digest
    project.run("dvc", "checkout", "--force")


def test_a_new_threshold_trains_and_detects_nothing(project):
    stages = project.stages_run_by(
        "exp", "run", "rank", "-S", "systems.dfsl.decoding.threshold=0.9"
    )
    assert stages == ["decode@dfsl", "score@dfsl", "rank"]


def test_an_experiment_in_a_copy_finds_data_given_by_a_relative_path(project):
    # This fills the run cache, which must not stand in for the stage that links the data.
    project.run("dvc", "commit", "--force", "prepare_data")
    project.run("dvc", "exp", "run", "rank", "--temp", "-S", "systems.dfsl.decoding.shortest=9")
    shown = project.run("dvc", "exp", "show", "--csv").stdout
    experiments = pd.read_csv(io.StringIO(shown)).set_index("systems.dfsl.decoding.shortest")
    assert experiments.loc[9, "dfsl.mean_f"] < 1


def test_a_misspelt_param_is_named(project):
    params = project.folder / "params.yaml"
    params.write_text(params.read_text().replace("threshold:", "treshold:"))
    result = project.run("python", "pipeline/stages/decode.py", "dfsl", check=False)
    assert result.stderr == "error: params.yaml: systems.dfsl.decoding.treshold: no such setting\n"
    assert result.returncode == 1
