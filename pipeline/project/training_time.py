"""How long training will take, from a few timed steps of each encoder on the chosen device."""

import time
from functools import cache

import torch

from fiveshot.challenge.data.layout import find_set
from fiveshot.challenge.data.training_set import read_training_set
from fiveshot.core.devices import best_device
from fiveshot.core.settings import Settings
from fiveshot.core.weights import channels_last
from fiveshot.methods.adaptive.training.learner import AdaptiveTraining
from fiveshot.methods.dfsl.classifier import ClassifierTraining
from fiveshot.methods.dfsl.generator import GeneratorTraining
from fiveshot.methods.metric.training import MetricTraining
from fiveshot.methods.patches.front_end.mel import MelSettings
from fiveshot.methods.patches.network.encoders import Encoder, EncoderSettings
from project import stage

RELEASE_EVENTS = 14_229
DEMO_EVENTS = 320
# Not timed in the plan: rough figures for one server core, taken for every device.
ADAPTIVE_EPISODE_SECONDS = 0.05
GENERATOR_EPISODE_SECONDS = 0.01
PATCH_CUTTING_SECONDS = 0.0001
TIMED_PATCHES = {"cpu": 24, "cuda": 192}


def training_seconds(sections: dict[str, Settings]) -> dict[str, float]:
    """For each of these sections of params.yaml that trains, if it does not stop early."""
    seconds, events = {}, _training_events()
    for key, settings in sections.items():
        if isinstance(settings, AdaptiveTraining):
            seconds[key] = settings.steps * settings.batch * ADAPTIVE_EPISODE_SECONDS
        elif isinstance(settings, GeneratorTraining):
            classifiers = sum(isinstance(other, ClassifierTraining) for other in sections.values())
            seconds[key] = classifiers * settings.episodes * GENERATOR_EPISODE_SECONDS
        elif isinstance(settings, ClassifierTraining | MetricTraining):
            patches = settings.epochs * events
            if isinstance(settings, MetricTraining) and settings.episodes:
                patches = settings.episodes * settings.ways * (settings.shots + settings.queries)
            bands = stage.settings(MelSettings, "features", settings.features).bands
            seconds[key] = patches * (
                _patch_seconds(settings.encoder, bands) + PATCH_CUTTING_SECONDS
            )
    return seconds


def _training_events() -> int:
    source = stage.param("data", "source")
    if stage.is_release() or source == "demo":
        return RELEASE_EVENTS if stage.is_release() else DEMO_EVENTS
    folder = find_set(stage.in_project(source), "training")
    recordings = read_training_set(folder).recordings if folder else []
    return sum(len(events.positives) for r in recordings for events in r.classes.values())


@cache
def _patch_seconds(settings: EncoderSettings, bands: int) -> float:
    device = best_device()
    encoder = channels_last(Encoder(settings)).to(device)
    patches = torch.randn(TIMED_PATCHES[device.type], settings.frames, bands, device=device)

    def step_seconds() -> float:
        start = time.perf_counter()
        encoder(patches).square().mean().backward()
        # Reading a gradient waits for a GPU to finish.
        next(encoder.parameters()).grad.cpu()  # type: ignore[union-attr]
        return time.perf_counter() - start

    # The first step also pays for choosing kernels.
    return min(step_seconds() for _ in range(3)) / len(patches)
