"""Turns one system's scores into its prediction tables, and completes its model file."""

import sys
from dataclasses import replace
from typing import Any

import numpy as np

import stage
from fiveshot.corpus.annotations import read_shots
from fiveshot.corpus.predictions import write_predictions
from fiveshot.detection.decoding import DecodingSettings, decode
from fiveshot.models.file import ModelFile
from fiveshot.settings import Settings


class System(Settings):
    network: str
    detection: dict[str, Any]
    decoding: DecodingSettings


def main(system: str) -> None:
    decoding = stage.settings(System, "systems", system).decoding
    folder = stage.DATA / "scores" / system
    for split in stage.QUERY_SPLITS:
        results = [
            (r, decode(np.load(folder / split / f"{r.key}.npy"), read_shots(r.table), decoding))
            for r in stage.recordings(split)
        ]
        for warning in write_predictions(stage.SUBMISSIONS / system / f"{split}.csv", results):
            print(f"warning: {warning}", file=sys.stderr)
    model = ModelFile.load(folder / "model.safetensors")
    complete = replace(model, settings={**model.settings, "decoding": decoding.model_dump()})
    complete.save(stage.DATA / "models" / f"{system}.safetensors")


if __name__ == "__main__":
    stage.run(main)
