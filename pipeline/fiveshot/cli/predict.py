from pathlib import Path
from typing import Annotated

import typer

from fiveshot.cli.options import Device, Force, Jobs, Model, SetFolder, ShotCount, warn


def predict(
    folder: SetFolder,
    output: Annotated[Path, typer.Option("--output", "-o", help="The prediction CSV to write.")],
    model: Model = None,
    shots: ShotCount = 5,
    jobs: Jobs = None,
    device: Device = "auto",
    force: Force = False,
) -> None:
    """Detect in a whole set under the challenge's rules, and write its prediction CSV."""
    from fiveshot.challenge.data.annotations import read_shots
    from fiveshot.challenge.data.check import check_recordings
    from fiveshot.challenge.data.layout import find_recordings, input_files
    from fiveshot.challenge.scoring.predictions import render_predictions
    from fiveshot.core.model_file import ModelFile
    from fiveshot.core.ownership import OwnFiles
    from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL

    recordings, files = find_recordings(folder), OwnFiles(output, force=force)
    files.check([output], [model or BUNDLED_MODEL, *input_files(recordings)])
    check_recordings(recordings, shots)
    system = ModelFile.load(model or BUNDLED_MODEL)

    from fiveshot.challenge.predict import score_recordings
    from fiveshot.core.devices import device_name, use_device
    from fiveshot.core.intervals import lengths
    from fiveshot.detection.decoding import DecodingSettings, decode
    from fiveshot.methods.catalogue import load_method

    use_device(device)
    method, system = load_method(system)
    decoding = DecodingSettings.of(system)
    scores = score_recordings(method, recordings, shots=shots, jobs=jobs)
    results = [
        (recording, decode(rows, lengths(read_shots(recording.table, shots).marks), decoding).times)
        for recording, rows in zip(recordings, scores, strict=True)
    ]
    table, warnings = render_predictions(results)
    warn(warnings)
    files.write(output, table)
    events = sum(len(found) for _, found in results)
    typer.echo(f"{events} events in {len(recordings)} recordings, on {device_name()}: {output}")
