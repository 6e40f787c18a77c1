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
OWN_CODE = {"PYTHONPATH": "pipeline"}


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
            env=os.environ | OWN_CODE | {"PATH": path},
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
    assert re.search(r"classifiers.masked: .* epochs=3.0 batch=48", " ".join(plan.split()))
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
    assert list((project / ZIP).parent.iterdir()) == [project / ZIP]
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
    project.commit("First run")


def test_a_second_run_does_nothing_even_after_another_method_is_edited(project):
    for name in ("methods/adaptive/detection/method.py", "cli/detect.py"):
        with (project / "pipeline/fiveshot" / name).open("a") as file:
            file.write("# An edit\n")
    assert stages_in(project.run("dvc", "repro", "score@dfsl")) == ["list_detection_code"]
    project.run("git", "checkout", ".")


def test_the_command_gives_the_stages_predictions(project, demo, cli, tmp_path):
    model = project / "data/models/dfsl.safetensors"
    cli("predict", demo / "Validation_Set", "-o", tmp_path / "p.csv", "--model", model)
    staged = project / "submissions/dfsl/validation.csv"
    assert (tmp_path / "p.csv").read_bytes() == staged.read_bytes()


def test_an_experiment_is_compared_with_a_commit_by_name(project, cli, monkeypatch):
    change = "systems.dfsl.decoding.threshold=1"
    output = project.run("dvc", "exp", "run", "score@dfsl", "--temp", "-n", "deaf", "-S", change)
    assert stages_in(output) == ["prepare_data", "decode@dfsl", "score@dfsl"]
    monkeypatch.chdir(project.folder)
    f = json.loads((project / "results/metrics.json").read_text())["dfsl"]["mean_f"]
    for names in (["HEAD", "deaf"], ["dfsl", "deaf"], ["workspace:dfsl", "deaf:dfsl"]):
        scores, differences = re.findall(r"Mean F +(.*)", cli("compare", *names).stdout)
        assert re.findall(r"(\S+) \[", scores + " " + differences) == [
            f"{f:.1f}",
            "0.0",
            f"-{f:.1f}",
        ]
    assert "no such file, system, experiment or" in cli("compare", "dfsl", "dfls").stderr


def test_the_documented_table_of_experiments_shows_the_swept_key(project):
    (command,) = re.findall(r"(?m)^dvc exp show.*", (ROOT / "docs/pipeline.md").read_text())
    table = pd.read_csv(io.StringIO(project.run("sh", "-c", f"{command} --csv")))
    assert {"dfsl.mean_f", "systems.dfsl.detection.negatives.strategy"} < set(table.columns)


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_and_draws(project, path):
    (project / "notebooks").mkdir(exist_ok=True)
    notebook = nbformat.read(path, 4)
    nbclient.execute(notebook, cwd=str(project / "notebooks"))
    assert "image/png" in notebook.cells[-1].outputs[-1].data
    assert ("deaf" in str(notebook.cells[3].get("outputs"))) == ("experiments" in path.stem)


def test_a_clone_gets_the_run_from_a_remote_and_has_nothing_to_do(project, tmp_path):
    project.run("dvc", "remote", "add", "--default", "team", tmp_path / "remote")
    project.run("dvc", "push")
    project.commit("Name the remote")
    project.run("git", "clone", ".", tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    assert sorted(path.name for path in (clone / "data").iterdir()) == ["README.md"]
    assert stages_in(clone.make("pull")) == ["prepare_data"]
    assert (clone / ZIP).read_bytes() == (project / ZIP).read_bytes()
    assert clone.run("dvc", "status", "--json", "--with-deps", "score@dfsl").strip() == "{}"
    assert clone.run("git", "status", "--porcelain", "--untracked-files=no") == ""


def test_killed_training_resumes_to_the_same_weights(project):
    first = ModelFile.load(classifier := project / "data/classifiers/masked.safetensors")
    command = [sys.executable, "pipeline/stages/train_base.py", "masked"]
    process = subprocess.Popen(command, cwd=project.folder, env=os.environ | OWN_CODE)
    while not list(project.folder.glob("data/checkpoints/*/[!.]*.pt")):
        assert process.poll() is None
        time.sleep(0.005)
    process.kill()
    process.wait()
    assert "resuming" in project.run(*command)
    assert ModelFile.load(classifier).digest == first.digest


def test_other_data_leaves_no_predictions_but_a_persons_copy(project, demo, tmp_path):
    shutil.copytree(project / "submissions/dfsl", project / "submissions/my_copy")
    shutil.copytree(demo / "Validation_Set", tmp_path / "Validation_Set")
    source = os.path.relpath(tmp_path, project.folder)
    project.run("python", "pipeline/tools/set_param.py", "data", "source", source)
    assert "predictions of dfsl, which were made from" in project.run("dvc", "repro", "check_data")
    assert {path.name for path in (project / "submissions").iterdir()} == {"README.md", "my_copy"}
    assert not (project / "results/report.html").exists()

    # Plain DVC notices an evaluation set that is added by hand, and nothing else in that folder.
    (tmp_path / "notes.txt").write_text("Not data")
    assert project.run("dvc", "status", "--json", "check_data").strip() == "{}"
    shutil.copytree(demo / "Evaluation_Set", tmp_path / "evaluation_set_5shots")
    assert "evaluation/FAINT" in project.run("dvc", "repro", "check_data")
