"""Builds the patch-based network that a model file describes."""

from fiveshot.models.dfsl import DfslNetwork, DfslSettings
from fiveshot.models.few_shot import FewShotNetwork
from fiveshot.models.file import ModelFile
from fiveshot.models.weights import with_weights


def load_network(model: ModelFile) -> FewShotNetwork:
    network = DfslNetwork(DfslSettings.parse(model.settings["network"], "network"))
    return with_weights(network, model.tensors)
