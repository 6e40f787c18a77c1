"""Scores every validation and evaluation recording with one system."""

from dataclasses import replace

import numpy as np

from fiveshot.challenge.predict import score_recordings
from fiveshot.core.devices import device_name, use_device
from fiveshot.core.model_file import ModelFile
from fiveshot.core.outputs import replacing
from fiveshot.methods.catalogue import load_method
from project import stage


def main(system: str) -> None:
    use_device(stage.device())
    print(f"Detecting with {system} on {device_name()}")
    network = stage.param("systems", system, "network")
    model = ModelFile.load(stage.NETWORKS / f"{network}.safetensors")
    detection = stage.param("systems", system, "detection")
    model = replace(
        model, settings={**model.settings, "detection": detection, "seed": stage.param("seed")}
    )
    method, model = load_method(model, stage.origin("systems", system, "detection"))
    folder = stage.SCORES / system
    for split in stage.QUERY_SPLITS:
        recordings = stage.recordings(split)
        scores = score_recordings(method, recordings, jobs=stage.workers().jobs)
        for recording, rows in zip(recordings, scores, strict=True):
            with replacing(folder / split / f"{recording.key}.npy") as partial:
                np.save(partial, np.column_stack([rows.times, rows.scores]))
    provenance = model.provenance | {"detection": {"device": device_name()}}
    replace(model, provenance=provenance).save(folder / "model.safetensors")


if __name__ == "__main__":
    stage.run(main)
