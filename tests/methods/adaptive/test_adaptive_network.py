import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from sklearn.linear_model import Ridge

from fiveshot.core.model_file import ModelFile
from fiveshot.methods.adaptive.detection.proposals import Proposals
from fiveshot.methods.adaptive.network.frame_encoder import Frames
from fiveshot.methods.adaptive.network.locator import AdaptiveNetwork, AdaptiveNetworkSettings
from fiveshot.methods.adaptive.network.support import Support, event_frames
from fiveshot.methods.adaptive.network.templates import Templates
from fiveshot.methods.catalogue import load_method


def test_the_head_is_class_balanced_ridge_regression():
    torch.manual_seed(0)
    network = AdaptiveNetwork(AdaptiveNetworkSettings(), 64).requires_grad_(False)
    frames = Frames(torch.randn(50, 240) / 15, torch.randn(50, 16), torch.randn(50, 4))
    _, extents, shot = event_frames(spans := torch.tensor([[0, 4], [10, 16]]))
    support = Support(frames[:10], extents, shot, frames[10:], frames[:0], is_complete=True)
    head = network.fit(support, Templates.cut(torch.rand(20, 1, 64), spans))
    inputs = torch.cat([frames.embeddings, network.silence])
    weights = np.r_[[1 / 16] * 4, [1 / 24] * 6, [0.5 / 41] * 41]
    ridge = Ridge(math.exp(-5)).fit(inputs, [1] * 10 + [-1] * 41, weights)
    np.testing.assert_allclose(head(frames)[:, 0], ridge.predict(inputs[:50]), atol=1e-3)


def test_the_correlation_cue_is_pearsons():
    torch.manual_seed(0)
    levels = 5 * torch.rand(100, 1, 64)
    # A flat profile weighs all bands alike.
    templates = Templates(torch.ones(2, 64), torch.ones(64), levels[20:37, 0].T[None])
    correlations = (templates.correlate(levels)[:, 0] + 1) / 3
    expected = [
        np.corrcoef(levels[20:37].ravel(), levels[i : i + 17].ravel())[0, 1] for i in range(80)
    ]
    np.testing.assert_allclose(correlations[8:88], expected, atol=2e-3)


def test_touching_events_are_told_apart_by_their_extents():
    presence = np.r_[np.zeros(5), np.full(16, 0.9), np.zeros(5)]
    extents = np.ones((26, 2))
    extents[5:21] = event_frames(torch.tensor([[5, 15], [15, 21]]))[1]
    events = Proposals.of(presence, extents).survivors()
    assert events.spans == pytest.approx(np.array([[5, 15], [15, 21]]))
    assert events.scores == pytest.approx([0.9, 0.9])


def test_a_migrated_model_can_be_stored_and_opened_again(tmp_path):
    first = ModelFile.load(Path(__file__).parents[2] / "stored/format_1/adaptive.safetensors")
    # A system from the pipeline has its detection settings spelt out.
    support = {"hard_negatives": 256, "unlabelled_frames": 600, "suspicion": 0.3}
    detection = {"block_frames": 8192, "rarity_weight": 0.2, "support": support}
    _, migrated = load_method(replace(first, settings=first.settings | {"detection": detection}))
    assert migrated.settings["detection"]["rarity_weight"] == 0.2
    assert migrated.settings["detection"]["support"]["marking"]["suspect"] == 0.3
    migrated.save(tmp_path / "model")
    _, again = load_method(ModelFile.load(tmp_path / "model"))
    for name, weights in first.tensors.items():
        np.testing.assert_array_equal(
            again.tensors[name][tuple(map(slice, weights.shape))], weights
        )
