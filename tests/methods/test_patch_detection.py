import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.stats import pearsonr

from fiveshot import Detector
from fiveshot.core.model_file import ModelFile
from fiveshot.core.weights import weights_of
from fiveshot.detection.shots import Shots
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from fiveshot.methods.baselines.official import segment_frames
from fiveshot.methods.baselines.template import correlations
from fiveshot.methods.dfsl.network import DfslNetwork, DfslSettings
from fiveshot.methods.metric.networks import METRIC_NETWORKS
from fiveshot.methods.patches.detection.negatives import NegativeSettings, choose_negatives
from fiveshot.methods.patches.detection.windows import Grid, WindowSettings, shift_seconds
from fiveshot.methods.patches.front_end.mel import MelSettings
from fiveshot.methods.patches.network.encoders import EncoderSettings
from measures import f_measure

METHODS = [
    "adaptive",
    "dfsl",
    "protonet",
    "matching",
    "relation",
    "siamese",
    "official",
    "template",
]


def untrained(method):
    if method in ("adaptive", "template"):
        return ModelFile.load(BUNDLED_MODEL) if method == "adaptive" else ModelFile(method, {}, {})
    torch.manual_seed(0)
    layout = {"encoder": EncoderSettings(kind="cnn", pooled=(1, 8)).model_dump()}
    if method == "dfsl":
        layout["classes"] = 3
        network = DfslNetwork(DfslSettings(**layout))
    else:
        network = METRIC_NETWORKS[method](EncoderSettings(**layout["encoder"]))
    return ModelFile(
        method, {"features": MelSettings().model_dump(), "network": layout}, weights_of(network)
    )


@pytest.mark.parametrize(
    ("strategy", "least", "most"),
    [("random", 0.6, 0.8), ("reselect", 0, 0.01), ("gaps", 0, 0), ("gaps+reselect", 0, 0.01)],
)
def test_the_share_of_true_positives_among_a_dense_files_negatives(strategy, least, most):
    rng = np.random.default_rng(0)
    is_target = np.r_[np.zeros(30, bool), rng.random(2000) < 0.7]
    centres = rng.standard_normal((2, 32))
    embeddings = torch.tensor(centres[is_target * 1] + 0.5 * rng.standard_normal((2030, 32)))
    shots = list(embeddings[is_target][:5, None])
    settings = NegativeSettings(strategy=strategy)
    chosen = choose_negatives(rng, 2030, np.arange(30), shots, embeddings.__getitem__, settings)
    assert least <= is_target[chosen].mean() <= most
    assert len(set(chosen)) == len(chosen) >= (30 if strategy == "gaps" else 150)


def test_windows_follow_the_shots_and_gap_windows_avoid_them():
    shots = Shots(np.array([[1.0, 1.2], [2, 2.2]]), unknown=np.array([[0.0, 0.5]]))
    grid = Grid.following(shots, 0.01, 8, WindowSettings(length=1, hop=0.5))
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
    events = Detector(untrained("template")).detect(
        samples, truth[:5], rate=night.rate, complete=True
    )
    assert f_measure(events, truth[5:]) == 1


def test_even_an_untrained_encoder_finds_a_clear_call(night):
    model = untrained("protonet")
    model = replace(
        model, settings=model.settings | {"detection": {"negatives": {"strategy": "gaps"}}}
    )
    events = Detector(model).detect(night.path, night.calls[:5], complete=True)
    assert f_measure(events, night.calls[5:]) > 0.8


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("seconds", "shots"),
    [
        (2, [(0, 0.005), (0.5, 0.505), (1.995, 2)]),
        (100, [(0, 40), (45, 85)]),
        (3, [(0, 0.5), (0.5, 1), (1, 1.5)]),
        (0.01, [(0, 0.01)]),
        (45, [(0, 0.005), (1, 1.005), (2, 42)]),
    ],
    ids=["5 ms at both ends", "40 s", "no gaps", "the whole file", "5 ms and 40 s"],
)
def test_every_method_takes_extreme_shots(method, seconds, shots):
    samples = np.random.default_rng(0).normal(0, 0.1, round(8000 * seconds))
    detector = Detector(untrained(method))
    for complete in (True, False):
        events = detector.detect(samples, shots, rate=8000, complete=complete, threshold=0.05)
        assert events["Confidence"].between(0.05 - 1e-9, 1 + 1e-9).all()
        assert ((events["Starttime"] >= 0) & (events["Endtime"] <= seconds)).all()


@pytest.mark.parametrize("method", ["adaptive", "dfsl"])
def test_a_result_depends_on_no_later_row_and_no_other_file(method, demo, tmp_path, cli):
    untrained(method).save(tmp_path / "model")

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
