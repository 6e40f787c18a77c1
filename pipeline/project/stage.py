"""What the stage scripts share: where things are, and how they read `params.yaml`."""

import json
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import PositiveInt
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from fiveshot.core.errors import InputError, reported
from fiveshot.core.intervals import as_intervals
from fiveshot.core.labelled import ClassEvents, LabelledRecording
from fiveshot.core.recording import Recording
from fiveshot.core.settings import Settings

# Huge pages for large tensors: without them, half of a training step goes on page faults.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")

SomeSettings = TypeVar("SomeSettings", bound=Settings)

PARAMS = Path("params.yaml")
DATA = Path("data")
RAW = DATA / "raw"
SUMMARY = DATA / "summary"
FEATURES = DATA / "features"
NETWORKS = DATA / "networks"
SCORES = DATA / "scores"
MODELS = DATA / "models"
PICTURES = DATA / "pictures"
DETECTION_CODE = DATA / "detection_code"
RESULTS = Path("results")
CURVES = RESULTS / "curves"
SWEEPS = RESULTS / "sweeps"
REPORTS = RESULTS / "reports"
SUBMISSIONS = Path("submissions")
PACKAGE = SUBMISSIONS / "package"
DEMO_NAME = "the synthetic demo data (a smoke test)"
TRAINING_KINDS = ("classifier", "generator", "metric", "adaptive")
QUERY_SPLITS = ("validation", "evaluation")
# DVC warns of a folder with nothing in it.
ABSENT = ".absent"
LENGTHS = ("quick", "full")
RELEASE_NAMES = ("dcase2022", "dcase2023", "dcase2024")
LEFT_OUT = SUMMARY / "left_out.txt"


class Workers(Settings):
    """These change no result, so no stage depends on them."""

    jobs: PositiveInt | None = None
    scheduler: str | None = None


def param(*keys: str) -> Any:
    """With each `{quick: ..., full: ...}` replaced by its value for this run's length."""
    value = _written()
    for depth, key in enumerate(keys, 1):
        if not isinstance(value, dict) or key not in value:
            raise InputError(f"{PARAMS}: {'.'.join(keys[:depth])} is missing")
        value = value[key]
    return _at_length(value)


def _written() -> dict[str, Any]:
    try:
        return _parsed(PARAMS.read_text(encoding="utf-8"))
    except YAMLError as error:
        raise InputError(f"{PARAMS}: not valid YAML: {' '.join(str(error).split())}") from None


@cache
def _parsed(text: str) -> dict[str, Any]:
    # The parser that DVC uses; PyYAML would read 1e-3 as text.
    return YAML(typ="safe").load(text)


def _at_length(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if value.keys() == set(LENGTHS):
        return _at_length(value[length()])
    return {key: _at_length(inner) for key, inner in value.items()}


def length() -> str:
    """How long networks train: `quick` or `full`."""
    chosen = _written().get("length", "auto")
    if chosen not in ("auto", *LENGTHS):
        raise InputError(f"{origin('length')}: {chosen!r} is not auto, quick or full")
    if chosen == "auto":
        return "full" if is_release() else "quick"
    return chosen


def is_release() -> bool:
    return param("data", "source") in RELEASE_NAMES


def device() -> str:
    return str(_written().get("device", "auto"))


def systems() -> list[str]:
    """The systems that are ranked, reported and handed in."""
    known, selected = list(param("systems")), _written().get("selected") or []
    if unknown := [name for name in selected if name not in known]:
        raise InputError(
            f"{origin('selected')}: there is no system {unknown[0]!r}; there are {', '.join(known)}"
        )
    return list(dict.fromkeys(selected)) or known


def curves(system: str) -> list[Path]:
    """The training curves of the system's network."""
    network = param("systems", system, "network")
    paths = [CURVES / f"{kind}_{network}.csv" for kind in TRAINING_KINDS]
    return [path for path in paths if path.is_file()]


def settings(kind: type[SomeSettings], *keys: str) -> SomeSettings:
    return kind.parse(param(*keys), origin(*keys))


def origin(*keys: str) -> str:
    return f"{PARAMS}: {'.'.join(keys)}"


def workers() -> Workers:
    return settings(Workers, "workers")


def in_project(path: str | Path) -> Path:
    """From the user's own checkout, even in the copy that a queued experiment runs in."""
    return os.environ.get("DVC_ROOT", "") / Path(path).expanduser()


def link(path: Path, folder: Path | None) -> None:
    """Make `path` lead to the user's folder, or be an empty one.

    Stages depend on the link, so DVC notices changes behind it. It is no stage's output, so DVC
    never copies or deletes what it leads to.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_symlink():
        path.unlink()
    elif path.exists():
        (path / ABSENT).unlink(missing_ok=True)
        path.rmdir()
    if folder:
        path.symlink_to(folder.resolve(), target_is_directory=True)
    else:
        path.mkdir()
        (path / ABSENT).touch()


def raw_set(split: str) -> Path | None:
    """The split's folder, or None if the data has no such split."""
    return RAW / split if (RAW / split).is_symlink() else None


def training_recordings(*, needed: bool = True) -> list[LabelledRecording]:
    """The training set as `check_data` passed it, without the rows and files that it left out."""
    listed = _summary("training")["recordings"]
    if needed and not listed:
        source = param("data", "source")
        raise InputError(f"{source}: holds no Training_Set, which this network needs")
    return [
        LabelledRecording(
            entry["subset"],
            entry["stem"],
            RAW / "training" / entry["audio"],
            {
                name: ClassEvents(as_intervals(rows["positives"]), as_intervals(rows["unknown"]))
                for name, rows in entry["classes"].items()
            },
        )
        for entry in listed
    ]


def recordings(split: str) -> list[Recording]:
    """As `check_data` passed them."""
    folder = RAW / split
    return [
        Recording(entry["subset"], entry["stem"], folder / entry["audio"], folder / entry["table"])
        for entry in _summary(split)["recordings"]
    ]


def data_hash(split: str) -> str:
    return str(_summary(split)["sha256"])


def _summary(split: str) -> dict[str, Any]:
    return json.loads((SUMMARY / f"{split}.json").read_bytes())


def run(main: Callable[..., None]) -> None:
    with reported():
        main(*sys.argv[1:])
