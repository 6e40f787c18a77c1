import pickle

import numpy as np
import pytest
import torch

from fiveshot.challenge.data.training_set import read_training_set
from fiveshot.core.errors import InputError
from fiveshot.core.model_file import ModelFile
from fiveshot.methods.adaptive.front_end.bands import BandSettings
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from fiveshot.methods.adaptive.network.locator import AdaptiveNetwork
from fiveshot.methods.adaptive.training.episodes import Episodes, EpisodeSettings
from fiveshot.methods.adaptive.training.learner import (
    AdaptiveLearner,
    AdaptiveTraining,
    train_adaptive,
)
from fiveshot.methods.adaptive.training.recorded_scenes import RecordedScenes, split_scenes
from fiveshot.simulation.scenes import Scene
from fiveshot.training.loop import Run

QUICK = EpisodeSettings(frames=256, genres={"brief": 1}, scenes_in_play=40)


@pytest.fixture(scope="module")
def recordings(demo):
    return read_training_set(demo / "Training_Set").recordings


def test_an_episode_depends_on_its_number_alone_and_keeps_shots_out_of_the_query():
    def episodes():
        return Episodes((0,), EpisodeSettings(scenes_in_play=4), BandSettings())

    in_order = episodes()
    drawn = [in_order[number] for number in range(40)]
    assert torch.equal(drawn[9].levels, episodes()[9].levels)
    for episode in drawn:
        is_other = episode.is_query | episode.is_negative | episode.is_unlabelled
        assert not is_other[episode.shots.sum(1) // 2].any()
        assert not (episode.is_query & episode.is_negative).any()


@pytest.mark.parametrize("key", ["genres", "markings"])
def test_a_misspelt_share_is_refused(key):
    with pytest.raises(InputError, match=f"episodes.*{key}.*breif"):
        AdaptiveTraining.parse({"episodes": {key: {"breif": 1}}}, "params.yaml")


def test_episodes_are_cut_from_recorded_events_that_overlap():
    def chorus(rng, call_lengths):
        starts = np.sort(rng.uniform(0, 7, 40))
        calls = np.c_[starts, starts + rng.uniform(0.05, 0.3, 40)]
        return Scene(rng.standard_normal(32_000, np.float32), 4000, calls, np.empty((0, 2)))

    settings = EpisodeSettings(recorded_share=1, scenes_in_play=2)
    episodes = Episodes((0,), settings, BandSettings(), chorus)
    for episode in (episodes[number] for number in range(40)):
        assert not episode.is_negative[episode.shots.sum(1) // 2].any()


def test_recorded_scenes_keep_their_labels_on_their_calls(recordings):
    scenes, rng = RecordedScenes(recordings), np.random.default_rng(0)
    for _ in range(5):
        scene = scenes._own_calls(rng, 80)
        spans = np.round(scene.targets * scene.rate).astype(int)
        inside = np.concatenate([scene.samples[a:b] for a, b in spans])
        just_before = np.concatenate([scene.samples[max(0, a - 1000) : a] for a, _ in spans])
        assert inside.std() > 1.3 * just_before.std()
    assert all(np.isfinite(scenes(rng, 80).samples).all() for _ in range(6))


def test_held_out_scenes_come_from_other_recordings(recordings):
    trained_on, held_out = (set(scenes._audio) for scenes in split_scenes(recordings))
    assert trained_on | held_out == {recording.audio for recording in recordings}
    assert not trained_on & held_out
    assert split_scenes(recordings[:1])[1] is None


def test_a_copy_for_a_spawned_loader_makes_the_same_batches(recordings):
    settings = AdaptiveTraining(episodes=QUICK)
    learner = AdaptiveLearner(AdaptiveNetwork(settings.network, 64), settings, 0, recordings)
    batch, copy = learner.batch(1, held_out=False), pickle.loads(pickle.dumps(learner))
    assert all(
        torch.equal(a.levels, b.levels) for a, b in zip(batch, copy.batch(1, False), strict=True)
    )


def test_the_network_learns_from_scratch():
    settings = AdaptiveTraining(steps=40, rounds=1, held_out_batches=6, episodes=QUICK)
    _, curve = train_adaptive(settings, Run(0))
    assert curve["held_out_loss"].iloc[-1] < 0.85 * curve["held_out_loss"].iloc[0]


def test_fine_tuning_that_does_harm_keeps_the_starting_weights_and_says_so(capsys):
    settings = AdaptiveTraining(
        steps=2, rounds=1, held_out_batches=2, learning_rate=0.1, episodes=QUICK
    )
    model, _ = train_adaptive(settings, Run(0), start := ModelFile.load(BUNDLED_MODEL))
    assert "kept the starting weights" in capsys.readouterr().err
    assert all(np.array_equal(model.tensors[name], start.tensors[name]) for name in start.tensors)
