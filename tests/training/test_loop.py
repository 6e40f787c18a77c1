import subprocess
import sys

import pandas as pd
import pytest
import torch
from torch.utils.data import DataLoader

import toy_learner
from fiveshot.training import loop
from fiveshot.training.fitting import fit
from fiveshot.training.loop import Run
from toy_learner import ToyLearner


def batches(log):
    return [int(line) for line in log.read_text().split()]


def test_a_resumed_run_equals_an_uninterrupted_one(tmp_path):
    whole, run = ToyLearner(tmp_path), Run(0, tmp_path / "checkpoint")
    expected = fit(whole, Run(0), "Toy")
    with pytest.raises(MemoryError):
        fit(ToyLearner(tmp_path, fail_at=27), run, "Toy")
    (tmp_path / "rank_0").unlink()
    for _ in ("resumes", "finds the run finished"):
        curve = fit(resumed := ToyLearner(tmp_path), run, "Toy")
        assert batches(tmp_path / "rank_0") == list(range(20, 40))
        pd.testing.assert_frame_equal(
            curve.drop(columns="seconds"), expected.drop(columns="seconds")
        )
        torch.testing.assert_close(resumed.state_dict(), whole.state_dict(), rtol=0, atol=0)


def test_a_run_that_learns_nothing_stops_early_and_says_so(tmp_path, capsys):
    fit(ToyLearner(tmp_path), Run(0), "Toy")
    assert "near chance" not in capsys.readouterr().err
    curve = fit(ToyLearner(tmp_path, learning_rate=30, patience=1, rounds=20), Run(0), "Toy")
    assert "Toy: the result is still near chance" in capsys.readouterr().err
    assert curve["step"].max() < 40


def test_two_processes_draw_different_batches_and_one_finishes(tmp_path):
    subprocess.run([sys.executable, toy_learner.__file__, tmp_path], check=True, timeout=120)
    assert batches(tmp_path / "rank_0") == list(range(0, 80, 2))
    assert batches(tmp_path / "rank_1") == list(range(1, 80, 2))
    (remaining_loss,) = (tmp_path / "finished").read_text().split()
    assert float(remaining_loss) < 0.1


def test_spawned_loaders_give_the_same_run(tmp_path, monkeypatch):
    expected = fit(ToyLearner(tmp_path), Run(0), "Toy")
    monkeypatch.setattr(loop, "DataLoader", spawning_loader)
    curve = fit(ToyLearner(tmp_path, loader_workers=1), Run(0), "Toy")
    assert curve["held_out_loss"].tolist() == expected["held_out_loss"].tolist()


def spawning_loader(*arguments, num_workers, **options):
    context = "spawn" if num_workers else None
    return DataLoader(
        *arguments, num_workers=num_workers, multiprocessing_context=context, **options
    )


def test_the_curve_is_shown_and_stored_as_it_grows(tmp_path, capsys):
    with pytest.raises(MemoryError):
        fit(ToyLearner(tmp_path, fail_at=27), Run(0, curve=tmp_path / "curve.csv"), "Toy")
    curve = pd.read_csv(tmp_path / "curve.csv")
    assert curve["step"].tolist() == [0, 10, 20]
    assert f"step 20 of 40: loss {curve['loss'][2]:.3f}, held out" in capsys.readouterr().err
