from dataclasses import replace

import numpy as np
import pytest

from fiveshot.methods.baselines.official_segments import official_patch
from fiveshot.methods.dfsl.classifier import ClassifierTraining, train_classifier
from fiveshot.methods.dfsl.generator import GeneratorTraining, train_generator
from fiveshot.methods.metric.training import MetricTraining, train_metric
from fiveshot.methods.patches.front_end.mel import MelSettings
from fiveshot.methods.patches.network.encoders import EncoderSettings
from fiveshot.methods.patches.training.events import EventBank, MaskingSettings, masked
from fiveshot.training.loop import Run

CNN = EncoderSettings(kind="cnn", pooled=(1, 2))


@pytest.fixture(scope="module")
def bank():
    """Eight classes, each a faint spectrum of its own in noise."""
    rng = np.random.default_rng(0)
    spectra = 0.8 * rng.standard_normal((8, 32))
    events = [list(spectrum + rng.standard_normal((24, 16, 32))) for spectrum in spectra]
    return EventBank(list("abcdefgh"), events, MelSettings(bands=32))


def assert_learnt(curve):
    assert curve["held_out_loss"].min() < 0.6 * curve["held_out_loss"].iloc[0]
    assert curve["held_out_accuracy"].iloc[-1] > 0.85


@pytest.mark.parametrize(
    "options",
    [
        {"method": "protonet"},
        {"method": "matching"},
        {"method": "relation", "episodes": 200},
        {"method": "siamese", "ways": 2, "shots": 1, "episodes": 150},
        {"method": "protonet", "ways": 2, "open_set": True, "episodes": 100},
    ],
    ids=str,
)
def test_each_metric_method_learns_a_toy_problem(bank, options):
    base = {
        "encoder": CNN,
        "ways": 4,
        "queries": 6,
        "episodes": 40,
        "rounds": 2,
        "held_out_batches": 8,
    }
    assert_learnt(train_metric(bank, bank, MetricTraining(**base | options), Run(0))[1])


def test_dfsl_learns_a_toy_problem_and_its_second_stage_leaves_the_encoder_alone(bank):
    settings = ClassifierTraining(encoder=CNN, epochs=20, rounds=2)
    classifier, curve = train_classifier(bank, settings, Run(0))
    assert_learnt(curve)
    model, curve = train_generator(
        classifier, bank, GeneratorTraining(episodes=60, rounds=2), Run(0)
    )
    assert curve["held_out_loss"].iloc[-1] < curve["held_out_loss"].iloc[0]
    changed = {
        name for name, value in model.tensors.items() if (value != classifier.tensors[name]).any()
    }
    assert {"generator.phi_query", "base_weights"} <= changed
    assert not any(name.startswith("encoder") for name in changed)


def test_classes_are_drawn_equally_however_many_events_they_have(bank):
    uneven = replace(bank, events=[bank.events[0], bank.events[1][:1], []])
    drawn = uneven.balanced_classes(np.random.default_rng(0), 2000)
    assert np.bincount(drawn) / 2000 == pytest.approx([0.5, 0.5], abs=0.04)


def test_masking_blanks_whole_frames_and_whole_bands_only_when_on():
    rng, patches = np.random.default_rng(0), np.ones((50, 8, 128), "f4")
    assert masked(rng, patches, 0, MaskingSettings()).all()
    blank = masked(rng, patches, 0, MaskingSettings(enabled=True)) == 0
    frames, bands = blank.all(axis=2), blank.all(axis=1)
    assert (blank == frames[:, :, None] | bands[:, None]).all()
    assert frames.sum(axis=1).max() == 2
    assert 12 < bands.sum(axis=1).max() <= 24


def test_the_official_segment_repeats_a_short_event_with_its_margin():
    event = np.arange(11.0)[:, None]
    assert official_patch(np.random.default_rng(0), event, 9).ravel().tolist() == [
        2,
        3,
        4,
        5,
        6,
        7,
        8,
        2,
        3,
    ]
