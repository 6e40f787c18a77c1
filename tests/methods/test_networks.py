import math

import pytest
import torch
from torch import tensor

from fiveshot import InputError
from fiveshot.core import model_file as file
from fiveshot.core.model_file import ModelFile
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from fiveshot.methods.dfsl.network import DfslNetwork, DfslSettings, WeightGenerator
from fiveshot.methods.metric.networks import METRIC_NETWORKS
from fiveshot.methods.patches.network.encoders import Encoder, EncoderSettings

CNN = EncoderSettings(kind="cnn", pooled=(1, 1))
POSITIVES, NEGATIVES = tensor([[1.0, 0], [3, 0]]), tensor([[0.0, 2], [0, 4], [3, 3]])
QUERY = tensor([[2.0, 0]])


def size(network):
    return sum(parameter.numel() for parameter in network.parameters())


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


def probability(network):
    summaries = network.summarise(POSITIVES), network.summarise(NEGATIVES)
    return network.probability(*summaries, QUERY).item()


def test_the_resnet_has_the_official_baselines_size():
    encoder = Encoder(EncoderSettings(frames=17, pooled=(4, 2)))
    assert size(encoder) == 608_896
    assert (
        encoder(torch.randn(2, 17, 128)).shape == encoder(torch.randn(2, 2, 128)).shape == (2, 512)
    )


@pytest.mark.parametrize("method", ["protonet", "matching", "relation", "siamese"])
def test_the_papers_networks_have_its_size(method):
    network = METRIC_NETWORKS[method](EncoderSettings(kind="cnn", frames=51, pooled=(3, 8)))
    assert 120_000 <= size(network) <= 230_000


def test_folding_batch_norm_keeps_the_embeddings():
    torch.manual_seed(0)
    encoder, patches = Encoder(EncoderSettings()), torch.randn(4, 8, 128) + 1
    encoder(patches)
    before = encoder.eval()(patches)
    encoder.fold()
    assert (encoder(patches) - before).norm() < 0.02 * before.norm()


@pytest.mark.parametrize(
    ("attention", "attended"),
    [
        # The examples are (1, 0) and (0, 1) once normalised, and the query map is (x, y) -> (2x, 0)
        # for the first and (0, y) for the second. They give the first key 3/4 and 1/4.
        ("per_example", [0.5 * 0.6, 0.5 * 0.8 + 0.5]),
        # Their mean maps to (1, 0.5), whose cosines with the keys differ by 1 / sqrt(5).
        ("mean_feature", [0.6 * (a := sigmoid(math.log(3) / 5**0.5)), 0.8 * a + 1 - a]),
    ],
)
def test_the_generator_follows_equations_1_and_2(attention, attended):
    generator = WeightGenerator(classes=2, size=2, attention=attention)
    values = {
        "phi_average": tensor([2.0, 4]),
        "phi_attended": tensor([1.0, 10]),
        "phi_query": tensor([[2.0, 0], [0, 1]]),
        "keys": tensor([[5.0, 0], [0, 7]]),
        "sharpness": tensor(math.log(3)),
    }
    generator.load_state_dict(values)
    weight = generator(tensor([[3.0, 0], [0, 2]]), tensor([[3.0, 4], [0, 2]]), slice(None))
    assert weight.tolist() == pytest.approx([2 * 0.5 + attended[0], 4 * 0.5 + 10 * attended[1]])


def test_masked_classes_cannot_affect_an_episode():
    torch.manual_seed(0)
    network, remaining = DfslNetwork(DfslSettings(encoder=CNN, classes=5)), tensor([0, 2, 4])
    logits = network.episode_logits(torch.randn(2, 5, 96), remaining, torch.randn(7, 96))
    logits.square().sum().backward()
    for table in (network.base_weights, network.generator.keys):
        assert table.grad.abs().sum(1).bool().tolist() == [True, False, True, False, True]


def test_protonet_by_hand():
    # The prototypes are (2, 0) and (1, 3).
    assert probability(METRIC_NETWORKS["official"](CNN)) == pytest.approx(sigmoid(10 - 0))
    assert probability(METRIC_NETWORKS["protonet"](CNN)) == pytest.approx(sigmoid(10 / 2**0.5))


def test_matching_by_hand():
    network = METRIC_NETWORKS["matching"](CNN)
    network.scale.data.fill_(1)
    positive, negative = math.e, (1 + 1 + math.exp(0.5**0.5)) / 3
    assert probability(network) == pytest.approx(positive / (positive + negative))


def test_siamese_by_hand():
    network = METRIC_NETWORKS["siamese"](CNN)
    assert probability(network) == pytest.approx(sigmoid((4 - 0) / 2**0.5))
    # Distances of 1 and 1.5 leave half the margin; 1 and 3 clear it.
    assert network.loss(-tensor([[1, 1.5], [3, 1]]), tensor([0, 1])).item() == pytest.approx(0.25)


def test_relation_by_hand():
    network = METRIC_NETWORKS["relation"](CNN).requires_grad_(False)
    for parameter in network.relation.parameters():
        parameter.zero_()
    # One path: the relation is sigmoid(relu(class[0] - query[0])).
    network.relation[1].weight[0, [0, 96], 1, 1] = tensor([1.0, -1])
    network.relation[2] = torch.nn.Identity()
    network.relation[5].weight[0, 0] = network.relation[7].weight[0, 0] = 1
    first, second, query = (torch.full((1, 96), value) for value in (3.0, 0.0, 1.0))
    expected = (1 + sigmoid(2) - 0.5) / 2
    assert network.probability(first[0], second[0], query).item() == pytest.approx(expected)
    loss = network.loss(tensor([[0.8, 0.4]]), tensor([0]))
    assert loss.item() == pytest.approx((0.2**2 + 0.4**2) / 2)


def test_the_bundled_model_is_small_and_survives_a_round_trip(tmp_path):
    assert BUNDLED_MODEL.stat().st_size < 5_000_000
    ModelFile.load(BUNDLED_MODEL).save(tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == BUNDLED_MODEL.read_bytes()


def test_other_files_and_newer_formats_are_refused(tmp_path, monkeypatch):
    (tmp_path / "cut").write_bytes(BUNDLED_MODEL.read_bytes()[:-100])
    with pytest.raises(InputError, match="cut: not a fiveshot model file"):
        ModelFile.load(tmp_path / "cut")
    monkeypatch.setattr(file, "FORMAT_VERSION", 0)
    with pytest.raises(InputError, match="newer fiveshot"):
        ModelFile.load(BUNDLED_MODEL)
