"""A metric network as a detector."""

from fiveshot.core.model_file import ModelFile
from fiveshot.methods.metric.networks import load_network
from fiveshot.methods.patches.detection.method import PatchDetection, PatchMethod


class MetricPatchMethod(PatchMethod):
    def __init__(self, model: ModelFile, settings: PatchDetection) -> None:
        super().__init__(model, settings, load_network(model))
