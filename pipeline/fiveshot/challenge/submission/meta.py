"""A system's meta.yaml, filled from its model file and its scores."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any, Self

from pydantic import Field, model_validator

from fiveshot.core.model_file import ModelFile
from fiveshot.core.settings import Settings
from fiveshot.methods.catalogue import METHODS

MOST_SYSTEMS = 4
LONGEST_ABBREVIATION = 10
PLACEHOLDER = "Surname"


class Affiliation(Settings):
    abbreviation: str = Field(pattern=r"[A-Za-z0-9]")
    institute: str
    department: str | None = None
    location: str | None = None


class Author(Settings):
    lastname: str = Field(min_length=1)
    firstname: str
    email: str
    corresponding: bool = False
    affiliation: Affiliation


def is_placeholder(lastname: str, email: str) -> bool:
    return lastname == PLACEHOLDER or email.endswith(".invalid")


class ReportFile(Settings):
    folder: str
    file: str


class SubmissionSettings(Settings):
    systems: list[str] = Field(min_length=1, max_length=MOST_SYSTEMS)
    year: int = 2024
    authors: list[Author]
    report: ReportFile
    source_code: str | None = None

    @model_validator(mode="after")
    def _has_one_corresponding_author(self) -> Self:
        if sum(author.corresponding for author in self.authors) != 1:
            raise ValueError("exactly one author must have corresponding: true")
        if not self.stem[0].isalnum():
            raise ValueError("the corresponding author's lastname needs a Latin spelling")
        return self

    @property
    def stem(self) -> str:
        """<Surname>_<Institute>_task5, in the plain letters that file names need."""
        author = next(author for author in self.authors if author.corresponding)
        parts = (author.lastname, author.affiliation.abbreviation, "task5")
        return "_".join(
            re.sub(r"[^A-Za-z0-9-]", "", unicodedata.normalize("NFKD", p)) for p in parts
        )


@dataclass(frozen=True)
class Entry:
    """One system's share of a run."""

    name: str
    model: ModelFile
    predictions: bytes
    metrics: dict[str, Any]
    training_seconds: float | None


def describe(entry: Entry, label: str, settings: SubmissionSettings) -> dict[str, Any]:
    score = "F_score" if settings.year <= 2022 else "F-score"
    subsets = {name: {score: value} for name, value in entry.metrics["subsets"].items()}
    seconds, tensors = entry.training_seconds, entry.model.tensors
    device = entry.model.provenance.get("training", {}).get("device", "an unrecorded device")
    statistics = re.compile(r"running_|num_batches|encoder\.(mean|deviation)")
    return {
        "submission": {
            "label": label,
            "name": f"fiveshot {entry.name}",
            "abbreviation": entry.name[:LONGEST_ABBREVIATION],
            "authors": [author.model_dump() for author in settings.authors],
        },
        "system": {
            "description": _description(entry.model),
            "complexity": {
                "total_parameters": sum(
                    t.size for n, t in tensors.items() if not statistics.search(n)
                ),
                # Misspelt so in the challenge's template.
                "trainining_time": seconds and f"{seconds / 60:.1f} min on {device}",
                "model_size": round(sum(tensor.nbytes for tensor in tensors.values()) / 1e6, 3),
            },
            "source_code": settings.source_code,
            "external_datasets": None,
        },
        "results": {
            "validation_set": {"overall": {score: entry.metrics["f"]}, "dataset_wise": subsets}
        },
    }


def _description(model: ModelFile) -> dict[str, Any]:
    features, decoding = model.settings.get("features", {}), model.settings["decoding"]
    training = model.provenance.get("training", {}).get("params", {})
    is_adaptive = model.method == "adaptive"
    if "scaling" in features:
        spectrum = {"pcen": "PCEN", "log": "log-mel"}[features["scaling"]]
        network = {"resnet": "ResNet", "cnn": "CNN"}[model.settings["network"]["encoder"]["kind"]]
    elif is_adaptive:
        spectrum, network = "log band power over a running noise floor", "CNN"
    else:
        spectrum, network = "magnitude spectrogram", "cross-correlation"
    masking = "time and frequency masking" if training.get("masking", {}).get("enabled") else None
    pretrained = (
        "weights pretrained on simulated sound" if training.get("start") == "bundled" else None
    )
    rules = ", ".join(f"{name} {value}" for name, value in decoding.items() if value is not None)
    return {
        "input_sampling_rate": features["rate"] / 1000 if "rate" in features else "any",
        "acoustic_features": spectrum,
        "data_augmentation": "simulated scenes" if is_adaptive else masking,
        "embeddings": None,
        "machine_learning_method": network,
        "few_shot_method": METHODS[model.method].description,
        "external_data_usage": pretrained,
        "ensemble_method_subsystem_count": None,
        "decision_making": None,
        "post-processing": rules,
    }
