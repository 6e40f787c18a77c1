"""Removes predictions that the settings or the data have left behind. DVC's cache keeps them."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

from project import stage


def remove_stale() -> None:
    """Only systems that the pipeline scored are looked at, never copies that a person made."""
    scored = [folder.name for folder in sorted(stage.SCORES.glob("*/"))]
    outdated = [system for system in scored if _is_of_other_data(system)]
    for system in scored:
        if system in outdated or system not in stage.param("systems"):
            cause = "were made from other data" if system in outdated else "have no system now"
            print(f"Removing the predictions of {system}, which {cause}")
            _remove_system(system)
    if outdated:
        gathered = ("metrics.json", "ranking.json", "report.html", "repeats")
        _remove(stage.PACKAGE, *(stage.RESULTS / name for name in gathered))
    seeds = {f"seed_{seed}" for seed in stage.param("repeats", "seeds")}
    _remove(*(path for path in stage.RESULTS.glob("repeats/seed_*") if path.stem not in seeds))


def _is_of_other_data(system: str) -> bool:
    if not (path := stage.SUBMISSIONS / system / "provenance.json").is_file():
        return False
    records = json.loads(path.read_bytes()).values()
    hashes = [pair for record in records for pair in record.get("data", {}).items()]
    return any(digest != stage.data_hash(split) for split, digest in hashes)


def _remove_system(system: str) -> None:
    folder = stage.SUBMISSIONS / system
    _remove(
        *(folder / name for name in ("validation.csv", "evaluation.csv", "provenance.json")),
        stage.MODELS / f"{system}.safetensors",
        stage.REPORTS / f"{system}.json",
        stage.SWEEPS / f"{system}.csv",
        stage.SCORES / system,
    )
    with suppress(OSError):
        folder.rmdir()


def _remove(*paths: Path) -> None:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
