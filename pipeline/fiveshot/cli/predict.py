from pathlib import Path
from typing import Annotated

import typer

from fiveshot.cli.options import Jobs, Model, SetFolder, ShotCount, warn


def predict(
    folder: SetFolder,
    output: Annotated[Path, typer.Option("--output", "-o", help="The prediction CSV to write.")],
    model: Model = None,
    shots: ShotCount = 5,
    jobs: Jobs = None,
) -> None:
    """Detect in a whole set under the challenge's rules, and write its prediction CSV."""
    from fiveshot.corpus.annotations import read_shots
    from fiveshot.corpus.check import check_recordings
    from fiveshot.corpus.layout import find_recordings, input_files
    from fiveshot.corpus.predictions import write_predictions
    from fiveshot.models.file import BUNDLED_MODEL, ModelFile
    from fiveshot.outputs import check_writable

    recordings = find_recordings(folder)
    check_writable([output], [model or BUNDLED_MODEL, *input_files(recordings)])
    check_recordings(recordings, shots)
    system = ModelFile.load(model or BUNDLED_MODEL)

    from fiveshot.detection.challenge import score_recordings
    from fiveshot.detection.decoding import DecodingSettings, decode
    from fiveshot.detection.scanner import Scanner

    decoding = DecodingSettings.of(system)
    scores = score_recordings(Scanner(system), recordings, shots=shots, jobs=jobs)
    results = [
        (recording, decode(rows, read_shots(recording.table, shots), decoding))
        for recording, rows in zip(recordings, scores, strict=True)
    ]
    warn(write_predictions(output, results))
    events = sum(len(found) for _, found in results)
    typer.echo(f"{events} events in {len(recordings)} recordings: {output}")
