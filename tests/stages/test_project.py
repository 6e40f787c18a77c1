"""The stages' helpers and the tools, in this process."""

import shutil

import pytest

from fiveshot import InputError
from fiveshot.challenge.releases.archives import RELEASES
from fiveshot.core.settings import Settings
from imports import ROOT
from project import stage
from project.stale import remove_stale
from project.trained import Training
from tools import set_param, show_plan


@pytest.fixture(autouse=True)
def params(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("params.yaml", "dvc.yaml"):
        shutil.copy(ROOT / name, tmp_path)
    return tmp_path / "params.yaml"


@pytest.mark.parametrize(
    ("source", "length", "steps"),
    [
        ("demo", "auto", 1),
        ("my/folder", "auto", 1),
        ("dcase2022", "auto", 9),
        ("dcase2024", "quick", 1),
        ("demo", "full", 9),
    ],
)
def test_one_setting_picks_the_training_length(params, source, length, steps):
    params.write_text(params.read_text() + "net: {steps: {quick: 1, full: 9}, batch: 4}\n")
    set_param.main("data", "source", source)
    set_param.main("length", length)
    assert stage.param("net") == {"steps": steps, "batch": 4}


def test_every_release_counts_as_one():
    assert set(stage.RELEASE_NAMES) == RELEASES.keys()


def test_a_wrong_choice_is_refused_and_not_kept(params):
    before = params.read_text()
    for key, value, cause in (
        ("selected", "dfsl,dfls", "no system 'dfls'"),
        ("length", "long", "is not"),
    ):
        with pytest.raises(InputError, match=cause):
            set_param.main(key, value)
    set_param.main("selected", "template, dfsl")
    assert stage.systems() == ["template", "dfsl"]
    set_param.main("selected", "all")
    assert params.read_text() == before


@pytest.mark.parametrize(("length", "episodes"), [("quick", 400), ("full", 60_000)])
def test_the_projects_own_settings_are_valid(length, episodes, capsys):
    set_param.main("length", length)
    show_plan.check_sections()
    show_plan.print_settings(show_plan.training_settings())
    shown = capsys.readouterr().out
    assert all(f"systems.{name}.decoding: threshold=" in shown for name in stage.systems())
    assert f"episodes={episodes} novel_classes=5" in shown


@pytest.mark.parametrize(
    ("right", "wrong"), [("threshold", "systems.adaptive.decoding.treshold"), ("length", "lenght")]
)
def test_a_misspelt_setting_is_named_before_anything_runs(params, right, wrong):
    params.write_text(params.read_text().replace(f"{right}:", f"{wrong.split('.')[-1]}:"))
    with pytest.raises(InputError, match=rf"^params.yaml: {wrong}: no such setting$"):
        show_plan.main()


def test_a_checkpoint_is_not_resumed_under_other_settings_or_data():
    class Recipe(Settings):
        steps: int

    runs = [(1, "data"), (1, "data"), (2, "data"), (1, "other data")]
    first, *others = (Training("a", Recipe(steps=n), data).run.checkpoint for n, data in runs)
    assert [path == first for path in others] == [True, False, False]


def test_a_removed_system_leaves_nothing_but_a_persons_files(tmp_path):
    ours = ["data/scores/{}/x.npy", "submissions/{}/evaluation.csv", "results/sweeps/{}.csv"]
    kept = [path.format("dfsl") for path in ours] + ["submissions/gone/notes.txt"]
    for path in (tmp_path / name for name in kept + [path.format("gone") for path in ours]):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    remove_stale()
    left = {path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("*/**/*.*")}
    assert left == set(kept)
