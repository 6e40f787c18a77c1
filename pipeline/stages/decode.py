"""Turns one system's scores into its prediction tables, and completes its model file."""

import sys
from dataclasses import replace

from fiveshot.challenge.scoring.predictions import render_predictions
from fiveshot.core.model_file import ModelFile
from fiveshot.core.outputs import write_bytes, write_json
from fiveshot.core.provenance import hash_files, stamp
from project import stage
from project.decoded import Scored


def main(system: str) -> None:
    folder = stage.SUBMISSIONS / system
    for split in stage.QUERY_SPLITS:
        scored = Scored(system, split)
        results = [(recording, events.times) for recording, events in scored.events().items()]
        table, warnings = render_predictions(results)
        write_bytes(folder / f"{split}.csv", table)
        for warning in warnings:
            print(f"warning: {warning}", file=sys.stderr)
    model = ModelFile.load(stage.SCORES / system / "model.safetensors")
    settings = model.settings | {"decoding": scored.decoding.model_dump()}
    hashes = {split: stage.data_hash(split) for split in stage.QUERY_SPLITS}
    tables = hash_files((split, folder / f"{split}.csv") for split in stage.QUERY_SPLITS)
    provenance = model.provenance | {"predictions": stamp(settings, hashes) | {"sha256": tables}}
    replace(model, settings=settings, provenance=provenance).save(
        stage.MODELS / f"{system}.safetensors"
    )
    write_json(folder / "provenance.json", provenance)


if __name__ == "__main__":
    stage.run(main)
