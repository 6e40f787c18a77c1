"""Builds the patch-based network that a model file describes, ready to detect."""

from fiveshot.core.devices import best_device
from fiveshot.core.model_file import ModelFile
from fiveshot.core.weights import with_weights
from fiveshot.methods.dfsl.network import DfslNetwork, DfslSettings
from fiveshot.methods.metric.networks import METRIC_NETWORKS, MetricSettings
from fiveshot.methods.patches.network.few_shot import FewShotNetwork


def load_network(model: ModelFile) -> FewShotNetwork:
    layout = model.settings["network"]
    network: FewShotNetwork
    if model.method == "dfsl":
        network = DfslNetwork(DfslSettings.parse(layout, "network"))
    else:
        network = METRIC_NETWORKS[model.method](MetricSettings.parse(layout, "network").encoder)
    with_weights(network, model.tensors).encoder.fold()
    return network.requires_grad_(False).eval().to(best_device())
