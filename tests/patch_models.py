"""Untrained models of the published methods, and short ways to detect with them."""

import pandas as pd
import torch

from fiveshot.core.model_file import ModelFile
from fiveshot.core.weights import weights_of
from fiveshot.detection.decoding import DecodingSettings, decode
from fiveshot.detection.examples import Examples
from fiveshot.detection.scanning import scan
from fiveshot.methods.catalogue import load_method
from fiveshot.methods.dfsl.network import DfslNetwork, DfslSettings
from fiveshot.methods.metric.networks import METRIC_NETWORKS
from fiveshot.methods.patches.front_end.mel import MelSettings
from fiveshot.methods.patches.network.encoders import EncoderSettings
from measures import f_measure

METHODS = ["dfsl", "protonet", "matching", "relation", "siamese", "official", "template"]


def untrained(method, **detection):
    if method == "template":
        return ModelFile(method, {}, {})
    torch.manual_seed(0)
    layout = {"encoder": EncoderSettings(kind="cnn", pooled=(1, 8)).model_dump()}
    if method == "dfsl":
        layout["classes"] = 3
        network = DfslNetwork(DfslSettings(**layout))
    else:
        network = METRIC_NETWORKS[method](EncoderSettings(**layout["encoder"]))
    if method == "relation":
        _relate_by_distance(network)
    features = MelSettings(scaling="pcen" if method in ("dfsl", "official") else "log")
    if features.scaling == "log":
        network.encoder.standardise(-8, 3)
    settings = {"features": features.model_dump(), "network": layout, "detection": detection}
    return ModelFile(method, settings, weights_of(network))


def _relate_by_distance(network):
    """A random relation module ranks nothing. This one falls with the maps' difference."""
    _, convolution, norm, _, _, hidden, _, read_out = network.requires_grad_(False).relation
    half = torch.randn_like(convolution.weight).chunk(2, dim=1)[0]
    convolution.weight.copy_(torch.cat([half, -half], dim=1))
    # A constant channel, so that the normalisation keeps a small difference small.
    convolution.bias.zero_()[0], norm.weight[0] = 200, 0
    norm.bias.fill_(0.15)
    hidden.weight.fill_(1 / hidden.in_features)
    hidden.bias.zero_()
    read_out.weight.fill_(-1)


def scores_of(model, marked, start):
    method, _ = load_method(model)
    return scan(method, method.learn(Examples((marked,))), marked.source, start)


def f_of(scores, shot_seconds, truth):
    events = decode(scores, shot_seconds, DecodingSettings())
    return f_measure(pd.DataFrame(events.times, columns=["Starttime", "Endtime"]), truth)


def found(model, marked, truth):
    """The F-measure after the shots."""
    return f_of(scores_of(model, marked, marked.end), Examples((marked,)).shot_seconds, truth)
