"""DFSL as a detector: the shots and the negatives each become one generated weight."""

from fiveshot.core.model_file import ModelFile
from fiveshot.methods.dfsl.network import DfslNetwork, DfslSettings
from fiveshot.methods.patches.detection.method import PatchDetection, PatchMethod


class DfslMethod(PatchMethod):
    def __init__(self, model: ModelFile, settings: PatchDetection) -> None:
        network = DfslNetwork(DfslSettings.parse(model.settings.get("network"), "network"))
        super().__init__(model, settings, network.for_detection(model.tensors))
