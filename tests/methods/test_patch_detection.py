import shutil

import numpy as np
import pytest
import torch
from scipy.stats import pearsonr

from fiveshot.audio.samples import AudioArray
from fiveshot.core.model_file import ModelFile
from fiveshot.detection.examples import Examples, Marked
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from fiveshot.methods.baselines.official import segment_frames
from fiveshot.methods.baselines.template import correlations
from fiveshot.methods.catalogue import load_method
from fiveshot.methods.metric.networks import PrototypicalNetwork
from fiveshot.methods.patches.detection.negatives import (
    NegativeSettings,
    choose_background,
    mine,
    negative_class,
)
from fiveshot.methods.patches.detection.windows import Grid, WindowSettings, shift_seconds
from fiveshot.methods.patches.network.encoders import EncoderSettings
from patch_models import METHODS, found, scores_of, untrained


class ToyPool:
    def __init__(self, embeddings, levels):
        self.count, self.in_gaps = len(embeddings), np.arange(30)
        self.embeddings, self.levels = torch.tensor(embeddings), levels

    def embed(self, numbers):
        return self.embeddings[numbers], self.levels[numbers]


@pytest.mark.parametrize(
    ("strategy", "least", "most"),
    [("random", 0.6, 0.8), ("reselect", 0, 0.02), ("gaps", 0, 0), ("gaps+reselect", 0, 0.02)],
)
def test_the_share_of_true_positives_among_a_dense_files_negatives(strategy, least, most):
    rng = np.random.default_rng(0)
    is_target = np.r_[np.zeros(30, bool), rng.random(2000) < 0.7]
    centres = rng.standard_normal((2, 32))
    pool = ToyPool(centres[is_target * 1] + 0.5 * rng.standard_normal((2030, 32)), is_target * 1.0)
    shots = list(pool.embeddings[is_target][:5, None])
    chosen, embeddings = choose_background(rng, pool, shots, NegativeSettings(strategy=strategy))
    assert least <= is_target[chosen].mean() <= most
    assert len(set(chosen)) == len(chosen) >= (30 if strategy == "gaps" else 150)
    assert embeddings.equal(pool.embeddings[chosen])


@pytest.mark.parametrize(("quiet_share", "least", "most"), [(0, 0.9, 1), (0.2, 0, 0.05)])
def test_reselection_does_not_take_calls_louder_than_the_shots(quiet_share, least, most):
    rng = np.random.default_rng(0)
    loudness = rng.choice([0, 4], 2000)
    noise, call = np.eye(32)[:2]
    embeddings = noise + loudness[:, None] * call + 0.02 * rng.standard_normal((2000, 32))
    shots = list(torch.tensor(noise + 0.3 * call + 0.02 * rng.standard_normal((5, 1, 32))))
    settings = NegativeSettings(quiet_share=quiet_share)
    chosen, _ = choose_background(rng, ToyPool(embeddings, loudness), shots, settings)
    assert least <= (loudness[chosen] > 0).mean() <= most


def test_mining_turns_a_rare_look_alike_in_the_gaps_into_half_of_the_negatives():
    network = PrototypicalNetwork(EncoderSettings(kind="cnn"))
    call, look_alike, noise = torch.tensor([[[4.0, 0]], [[3, 3]], [[0, 0]]])
    in_gaps, none = torch.cat([noise.repeat(99, 1), look_alike]), torch.empty(0, 2)
    mined = mine(network, call, (in_gaps, none, none), in_gaps, NegativeSettings(mining_rounds=2))
    assert mined.tolist() == [[3, 3]]
    assert negative_class(in_gaps, none, mined).mean(0).tolist() == pytest.approx([1.515, 1.515])


@pytest.mark.parametrize(("count", "share"), [(1, 1 / 21), (5, 0.2), (20, 0.5), (256, 0.5)])
def test_marked_negatives_weigh_more_as_they_grow_in_number(count, share):
    mixed = negative_class(torch.zeros(200, 1), torch.ones(count, 1), torch.empty(0, 1))
    assert float(mixed.mean()) == pytest.approx(share)


def test_windows_follow_the_shots_and_gap_windows_avoid_them():
    shots = Marked(None, np.array([[1.0, 1.2], [2, 2.2]]), unknown=np.array([[0.0, 0.5]]))
    grid = Grid.following(0.2, 0.01, 8, WindowSettings(length=1, hop=0.5))
    assert (grid.length, grid.hop, grid.width) == (20, 10, 8)
    middles = grid.cells(grid.in_gaps(shots)).mean(axis=1)
    assert middles == pytest.approx(np.r_[0.645:0.95:0.1, 1.345:1.95:0.1])
    assert (grid.covering(1.005, 1.205, shifts=2) - 101).tolist() == [0, -5, 5]
    assert shift_seconds(4) == pytest.approx([0, -0.05, 0.05, -0.1, 0.1])


def test_the_official_segment_rule():
    assert [segment_frames(m) for m in (99, 100, 101, 499, 500)] == [99, 12, 25, 124, 62]


def test_template_correlation_is_pearsons_at_the_best_shift():
    rng = np.random.default_rng(0)
    image, shot = rng.random((9, 20), "f4"), rng.random((3, 20), "f4")
    expected = [
        max(
            pearsonr(image[t : t + 3, s : s + 16].ravel(), shot[:, 2:-2].ravel())[0]
            for s in range(5)
        )
        for t in range(7)
    ]
    assert correlations(image, [shot[:, 2:-2]])[0] == pytest.approx(expected, abs=1e-5)


def test_template_matching_finds_exact_copies(night):
    start, end = np.round(night.calls[0] * night.rate).astype(int)
    bar = np.r_[night.samples[start:end], np.zeros(551 * 40 - (end - start), "f4")]
    noise = np.random.default_rng(0).normal(0, 1e-3, 9 * len(bar))
    samples = np.tile(bar, 9) + noise * np.repeat([30] * 5 + [1] * 4, len(bar))
    truth = (np.arange(9)[:, None] * len(bar) + [0, end - start]) / night.rate
    audio = AudioArray(samples, night.rate)
    assert found(untrained("template"), Marked(audio, truth[:5], complete=True), truth[5:]) == 1


def test_even_an_untrained_encoder_finds_a_clear_call(night):
    marked = Marked(AudioArray(night.samples, night.rate), night.calls[:5], complete=True)
    model = untrained("protonet", negatives={"strategy": "gaps"})
    assert found(model, marked, night.calls[5:]) > 0.8


def with_tones(seconds, spans, rate=8000):
    """Faint noise, and in each span a loud tone that warbles, so that PCEN keeps it."""
    time = np.arange(round(rate * seconds)) / rate
    samples = np.random.default_rng(0).normal(0, 0.002, len(time))
    for start, end in spans:
        since = time[(time >= start) & (time < end)] - start
        phase = 2 * np.pi * (1500 * since + 30 * np.sin(2 * np.pi * 3 * since))
        samples[(time >= start) & (time < end)] += 0.5 * np.sin(phase)
    return AudioArray(samples, rate)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("seconds", "shots", "later"),
    [
        (2, [(0, 0.005), (0.5, 0.505), (1.995, 2)], (1, 1.005)),
        (130, [(0, 20), (30, 50)], (90, 110)),
        (8, [(0, 0.5), (0.5, 1), (1, 1.5)], (5, 5.5)),
        (70, [(0, 0.005), (1, 1.005), (2, 22)], (45, 65)),
    ],
    ids=["5 ms at both ends", "20 s", "no gaps", "5 ms and 20 s"],
)
def test_with_extreme_shots_every_method_scores_a_further_call_above_the_noise(
    method, seconds, shots, later
):
    audio = with_tones(seconds, [*shots, later])
    scores = scores_of(untrained(method), Marked(audio, np.array(shots), complete=True), start=0)
    # Windows and templates reach beyond a short call.
    reach = max(0.15, (later[1] - later[0]) / 2)
    is_call = np.abs(scores.middles - np.mean(later)) < reach
    is_noise = (scores.middles > later[1] + reach) & (scores.middles < seconds - 0.15)
    assert scores.scores[is_call].max() > scores.scores[is_noise].max(initial=0)
    assert scores.times.min() >= 0 and scores.times.max() <= seconds


@pytest.mark.parametrize("method", METHODS)
def test_a_shot_may_be_the_whole_of_a_very_short_file(method):
    marked = Marked(with_tones(0.01, [(0, 0.01)]), np.array([[0, 0.01]]))
    learner, _ = load_method(untrained(method))
    target = learner.learn(Examples((marked,)))
    blocks = list(learner.scan(target, with_tones(1, [(0.5, 0.51)]), 0))
    scores = np.concatenate([block.scores for block, _ in blocks])
    assert len(scores) and ((scores >= 0) & (scores <= 1)).all()


@pytest.mark.parametrize("method", ["adaptive", "dfsl"])
def test_a_result_depends_on_no_later_row_and_no_other_file(method, demo, tmp_path, cli):
    (ModelFile.load(BUNDLED_MODEL) if method == "adaptive" else untrained(method)).save(
        tmp_path / "model"
    )

    def predicted(folder, jobs):
        cli(
            "predict",
            folder,
            "-o",
            tmp_path / "p.csv",
            "--model",
            tmp_path / "model",
            "--jobs",
            jobs,
        )
        rows = (tmp_path / "p.csv").read_text().splitlines()
        return [row.split(",")[1:] for row in rows if row.startswith(("similar", "renamed"))]

    original, alone = demo / "Validation_Set/SIMILAR/similar_0", tmp_path / "set/OTHER"
    alone.mkdir(parents=True)
    shutil.copy(original.with_suffix(".wav"), alone / "renamed.wav")
    header_and_shots = original.with_suffix(".csv").read_text().splitlines()[:7]
    (alone / "renamed.csv").write_text("\n".join([*header_and_shots, "x,17,19,UNK", "x,19,20,POS"]))
    assert predicted(demo / "Validation_Set", 2) == predicted(alone.parent, 1) != []
