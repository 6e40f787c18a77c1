"""Builds the patch-based network that a model file describes, ready to detect."""

from fiveshot.models.dfsl import DfslNetwork, DfslSettings
from fiveshot.models.few_shot import FewShotNetwork
from fiveshot.models.file import ModelFile
from fiveshot.models.metric import METRIC_NETWORKS, MetricSettings
from fiveshot.models.precision import best_device
from fiveshot.models.weights import with_weights


def load_network(model: ModelFile) -> FewShotNetwork:
    layout = model.settings["network"]
    network: FewShotNetwork
    if model.method == "dfsl":
        network = DfslNetwork(DfslSettings.parse(layout, "network"))
    else:
        network = METRIC_NETWORKS[model.method](MetricSettings.parse(layout, "network").encoder)
    with_weights(network, model.tensors).encoder.fold()
    return network.requires_grad_(False).eval().to(best_device())
