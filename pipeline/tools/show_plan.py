"""Checks and prints every setting of the next run, defaults included. `make repro` starts so."""

import json
import re
import textwrap
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from fiveshot.challenge.submission.meta import SubmissionSettings
from fiveshot.core.devices import device_name, use_device
from fiveshot.core.errors import InputError
from fiveshot.core.settings import Settings
from fiveshot.methods.adaptive.training.learner import AdaptiveTraining
from fiveshot.methods.catalogue import METHODS
from fiveshot.methods.dfsl.classifier import ClassifierTraining
from fiveshot.methods.dfsl.generator import GeneratorTraining
from fiveshot.methods.metric.training import MetricTraining
from fiveshot.methods.patches.front_end.mel import MelSettings
from fiveshot.training.curves import duration
from project import stage
from project.decoded import System
from project.networks import network_of
from project.training_time import training_seconds
from stages.package import handed_in
from stages.prepare_data import DataSettings

WIDTH = 100
TRAINING_SETTINGS: dict[str, type[Settings]] = {
    "classifiers": ClassifierTraining,
    "metric_networks": MetricTraining,
    "adaptive_networks": AdaptiveTraining,
}


def training_settings() -> dict[str, Settings]:
    """Of the selected systems' networks, and of the features that those need."""
    found = {}
    for network in map(network_of, stage.systems()):
        if section := network.section:
            settings = stage.settings(TRAINING_SETTINGS[section], section, network.name)
            found[f"{section}.{network.name}"] = settings
            if name := getattr(settings, "features", None):
                found[f"features.{name}"] = stage.settings(MelSettings, "features", name)
        if section == "classifiers":
            found["generator"] = stage.settings(GeneratorTraining, "generator")
    return dict(sorted(found.items()))


def system_settings(name: str) -> dict[str, Any]:
    system, entry = stage.settings(System, "systems", name), METHODS[network_of(name).method]
    method = getattr(import_module(f"fiveshot.methods.{entry.module}"), entry.class_name)
    origin = stage.origin("systems", name, "detection")
    detection = method.settings_class.parse(system.detection, origin)
    return system.model_dump(mode="json") | {"detection": detection.model_dump(mode="json")}


def print_settings(training: dict[str, Settings]) -> None:
    general = {
        "data": stage.settings(DataSettings, "data"),
        "workers": stage.workers(),
        **training,
        "submission": stage.settings(SubmissionSettings, "submission"),
    }
    sections = {
        "seed": stage.param("seed"),
        **{key: settings.model_dump(mode="json") for key, settings in general.items()},
        **{f"systems.{name}": system_settings(name) for name in stage.systems()},
        "repeats": stage.param("repeats"),
    }
    for name, values in sections.items():
        for line in lines(name, values):
            print(textwrap.fill(line, WIDTH, subsequent_indent="    ", break_on_hyphens=False))


def lines(name: str, values: Any) -> Iterator[str]:
    """One for each mapping, under the dotted name that `dvc exp run -S` takes."""
    if not isinstance(values, dict):
        yield f"{name}: {values}"
        return
    inner = {key: value for key, value in values.items() if isinstance(value, dict)}
    shown = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))
    if plain := [f"{key}={shown(value)}" for key, value in values.items() if key not in inner]:
        yield f"{name}: {' '.join(plain)}".replace('"', "")
    for key, value in inner.items():
        yield from lines(f"{name}.{key}", value)


def check_sections() -> None:
    """A section that someone added for a stage of their own is named in dvc.yaml."""
    words = set(re.findall(r"\w+", Path("dvc.yaml").read_text(encoding="utf-8")))
    if unknown := [key for key in stage.param() if key not in {*words, "workers", "device"}]:
        raise InputError(f"{stage.origin(str(unknown[0]))}: no such setting")


def print_duration(training: dict[str, Settings]) -> None:
    seconds = training_seconds(training)
    each = ", ".join(f"{key.rpartition('.')[2]} {duration(s)}" for key, s in seconds.items())
    print(f"Training from the start takes roughly {duration(sum(seconds.values()))} here: {each}.")
    print("It resumes if stopped. LENGTH=quick, or SYSTEMS= with fewer systems, is shorter.")


def main() -> None:
    check_sections()
    use_device(stage.device())
    print_settings(training := training_settings())
    systems, known = stage.systems(), len(stage.param("systems"))
    others = f" (SYSTEMS=all runs all {known})" if len(systems) < known else ""
    print(f"\nData: {stage.param('data', 'source')}\nSystems: {', '.join(systems)}{others}")
    handed_in(stage.param("submission", "systems"))
    print(f"Length: {stage.length()}\nDevice: {device_name()}")
    if training and stage.length() == "full":
        print_duration(training)
    print()


if __name__ == "__main__":
    stage.run(main)
