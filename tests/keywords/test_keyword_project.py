"""The experiment's own DVC project, with its runs cut down to one."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from dvc.repo import Repo
from ruamel.yaml import YAML

from imports import ROOT
from project.imports import import_closure

STAGES = {
    name: stage.get("do", stage)
    for name, stage in YAML(typ="safe").load(ROOT / "keywords/dvc.yaml")["stages"].items()
}


@pytest.fixture
def clone(tmp_path):
    left_out = shutil.ignore_patterns("data", "cache", "tmp", "dvc.lock")
    shutil.copytree(ROOT / "keywords", tmp_path / "keywords", symlinks=True, ignore=left_out)
    shutil.copytree(ROOT / "pipeline", tmp_path / "pipeline")
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    return tmp_path


@pytest.mark.parametrize("name", STAGES)
def test_a_stages_deps_cover_its_imports(name):
    deps = [ROOT / dep for dep in STAGES[name]["deps"]]
    imported = import_closure(ROOT / STAGES[name]["cmd"].split()[2])
    assert [p for p in imported if not any(map(p.is_relative_to, deps))] == []


def test_the_main_project_does_not_see_its_stages(clone):
    with Repo.init(str(clone)) as main, Repo(str(clone / "keywords")) as own:
        assert main.index.stages == []
        assert len(own.index.stages) > 15


def test_it_runs_from_speech_to_the_figures(clone):
    params = YAML().load(clone / "keywords/params.yaml")
    params["runs"] = {"protonet_long": params["runs"]["protonet_long"]}
    params["smoke_test"]["episodes"] = 8
    YAML().dump(params, clone / "keywords/params.yaml")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(
        ["dvc", "repro"], cwd=clone / "keywords", env=os.environ | {"PATH": path}, check=True
    )
    table = pd.read_csv(clone / "results/keywords/table_1.csv", index_col="corpus")
    assert table.index.tolist() == ["first", "second"]
    # One word in twelve is the keyword, so guessing scores about 5.
    assert (table["mean"] > 15).all()
