"""Scores every validation and evaluation recording with one system."""

from dataclasses import replace

import numpy as np

from fiveshot.challenge.predict import score_recordings
from fiveshot.core.model_file import ModelFile
from fiveshot.core.outputs import replacing
from fiveshot.detection.scanner import Scanner
from project import stage


def main(system: str) -> None:
    network = stage.param("systems", system, "network")
    model = ModelFile.load(stage.NETWORKS / f"{network}.safetensors")
    detection = stage.param("systems", system, "detection")
    model = replace(
        model, settings={**model.settings, "detection": detection, "seed": stage.param("seed")}
    )
    scanner = Scanner(model, stage.origin("systems", system, "detection"))
    folder = stage.SCORES / system
    for split in stage.QUERY_SPLITS:
        recordings = stage.recordings(split)
        stores = [stage.FEATURES / name / split for name in stage.param("features")]
        scores = score_recordings(scanner, recordings, stores=stores, jobs=stage.workers().jobs)
        for recording, rows in zip(recordings, scores, strict=True):
            with replacing(folder / split / f"{recording.key}.npy") as partial:
                np.save(partial, rows)
    scanner.model.save(folder / "model.safetensors")


if __name__ == "__main__":
    stage.run(main)
