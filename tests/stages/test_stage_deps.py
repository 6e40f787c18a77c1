"""What an edit reruns, worked out from dvc.yaml and the imports, without running a stage."""

import ast
import json
import shutil
from fnmatch import fnmatch

import pytest
from ruamel.yaml import YAML

from imports import PIPELINE, ROOT
from project.imports import import_closure
from stages import list_detection_code

STAGES = {
    name: stage.get("do", stage)
    for name, stage in YAML(typ="safe").load(ROOT / "dvc.yaml")["stages"].items()
}
TRAINING = {"extract_features", *(name for name in STAGES if name.startswith("train_"))}
# These run again when the outputs that they depend on change, and so with those stages' code.
THROUGH = {
    "detect": ["list_detection_code"],
    "repeat_detect": ["list_detection_code"],
    "repeat_score": ["decode", "score"],
}


def covers(stage, path):
    return any(path.is_relative_to(ROOT / dep) for dep in STAGES[stage]["deps"])


def files(pattern):
    everything = (path for path in (PIPELINE / "fiveshot").rglob("*.py") if path.stem != "__init__")
    found = [
        p for p in everything if fnmatch(p.relative_to(PIPELINE / "fiveshot").as_posix(), pattern)
    ]
    assert found, pattern
    return found


@pytest.fixture(scope="module")
def detection_code(tmp_path_factory):
    folder = tmp_path_factory.mktemp("code")
    shutil.copy(ROOT / "params.yaml", folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        list_detection_code.main()
    lists = (folder / "data/detection_code").iterdir()
    return {path.stem: {PIPELINE / name for name in json.loads(path.read_text())} for path in lists}


@pytest.mark.parametrize("name", STAGES)
def test_a_stages_deps_exist_and_cover_its_imports(name):
    code = [dep for dep in STAGES[name]["deps"] if dep.startswith("pipeline/")]
    assert [dep for dep in code if not (ROOT / dep).exists()] == []
    imported = import_closure(ROOT / STAGES[name]["cmd"].split()[2])
    owners = [name, *THROUGH.get(name, [])]
    uncovered = [path for path in imported if not any(covers(owner, path) for owner in owners)]
    assert sorted(path.relative_to(ROOT).as_posix() for path in uncovered) == []


@pytest.mark.parametrize(
    "pattern",
    [
        "cli/*",
        "detection/*",
        "challenge/*",
        "tables/*",
        "survey/*",
        "audio/playback.py",
        "audio/clips.py",
        "methods/*/detection/*",
        "methods/*/method.py",
        "methods/*/migration.py",
    ],
)
def test_what_does_not_train_retrains_nothing(pattern):
    assert {name for name in TRAINING for path in files(pattern) if covers(name, path)} == set()


@pytest.mark.parametrize(
    "pattern", ["cli/*", "detection/decoding.py", "challenge/report/*", "tables/exports.py"]
)
def test_what_comes_after_detection_detects_nothing_again(detection_code, pattern):
    assert set().union(*detection_code.values()).isdisjoint(files(pattern))


@pytest.mark.parametrize(
    ("pattern", "trainers", "networks"),
    [
        ("methods/adaptive/*", "train_adaptive", "adaptive"),
        ("methods/dfsl/*", "train_base train_generator", "plain masked"),
        ("methods/metric/*", "train_metric", "protonet matching relation siamese official"),
        ("methods/baselines/template.py", "", "template"),
        ("methods/baselines/official.py", "", "official"),
    ],
)
def test_editing_one_method_reruns_only_its_own(detection_code, pattern, trainers, networks):
    edited = files(pattern)
    assert {n for n in TRAINING for path in edited if covers(n, path)} == set(trainers.split())
    assert {n for n, code in detection_code.items() if code & set(edited)} == set(networks.split())


def test_adaptive_does_not_wait_for_mel_features():
    for name in ("train_adaptive", "detect", "decode", "score"):
        assert not [dep for dep in STAGES[name]["deps"] if dep.startswith("data/features")]


def test_packages_import_nothing_of_their_own_eagerly():
    for path in PIPELINE.rglob("__init__.py"):
        statements = ast.parse(path.read_text()).body
        assert not [
            s for s in statements if isinstance(s, ast.ImportFrom) and "fiveshot" in s.module
        ]
