from pathlib import Path
from typing import Annotated

import typer

from fiveshot.cli import shot_options as shot
from fiveshot.cli.options import Device, Force, Model
from fiveshot.core.errors import InputError
from fiveshot.core.ownership import OwnFiles
from fiveshot.tables.layout import parse_columns


def learn(
    audio: Annotated[
        Path, typer.Argument(metavar="AUDIO_OR_FOLDER", help="Where the shots' recordings are.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The target, as owl.fiveshot.")],
    shots: shot.Shots = None,
    target: shot.SavedTarget = None,
    label: shot.Label = None,
    complete: shot.Complete = False,
    no_compete: shot.NoCompete = False,
    channel: shot.Channel = None,
    label_column: shot.LabelColumn = None,
    columns: shot.Columns = None,
    sheet: shot.Sheet = None,
    frequency_unit: shot.FrequencyUnit = None,
    force: Force = False,
    model: Model = None,
    device: Device = "auto",
) -> None:
    """Save what the examples teach, to search with later, when their audio may be gone."""
    if not shots:
        raise InputError("give the examples with --shots")
    # A target that takes more examples loses nothing by being replaced, wherever it came from.
    force |= bool(target and target.is_file() and output.is_file() and output.samefile(target))
    OwnFiles(output, force=force).check([output], [audio, *shots, *filter(None, [model])])
    learnt = shot.speaking_detector(model, device).learn(
        audio,
        shots,
        target=target,
        label=label,
        complete=complete,
        compete=not no_compete,
        channel=channel,
        label_column=label_column,
        columns=parse_columns(columns),
        sheet=sheet,
        frequency_unit=frequency_unit,
    )
    learnt.save(output, force=force)
    typer.echo(f"{output}: {learnt}")
