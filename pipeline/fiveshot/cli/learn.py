from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fiveshot.cli import shot_options as shot
from fiveshot.cli.options import Device, Force, Model, warn
from fiveshot.core.errors import InputError
from fiveshot.core.ownership import OwnFiles
from fiveshot.tables.layout import parse_columns

if TYPE_CHECKING:
    from fiveshot.survey.target_file import TargetFile


def learn(
    output: Annotated[Path, typer.Option("--output", "-o", help="The target, as owl.fiveshot.")],
    audio: Annotated[
        Path | None,
        typer.Argument(metavar="AUDIO_OR_FOLDER", help="Where the shots' recordings are."),
    ] = None,
    shots: shot.Shots = None,
    target: shot.SavedTarget = None,
    review: Annotated[
        Path | None,
        typer.Option(metavar="RESULT", help="Start from this result's target, with its verdicts."),
    ] = None,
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
    if not (shots or review):
        raise InputError("give the examples with --shots, or a reviewed result with --review")
    if bool(shots) != bool(audio):
        raise InputError("give --shots together with the recording or folder that they are in")
    if review and target:
        raise InputError("--review brings its own target; leave out --target")
    # A target that takes more examples loses nothing by being replaced, wherever it came from.
    force |= bool(target and target.is_file() and output.is_file() and output.samefile(target))
    inputs = [audio, model, *(shots or []), *(_files_of_review(review) if review else [])]
    OwnFiles(output, force=force).check([output], filter(None, inputs))
    earlier = _reviewed_target(review).only(label) if review else target
    learnt = shot.speaking_detector(model, device).learn(
        audio or Path(),
        shots or None,
        target=earlier,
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


def _files_of_review(result: Path) -> list[Path]:
    from fiveshot.review.verdict_table import VerdictTable

    return [result, VerdictTable(result).path]


def _reviewed_target(result: Path) -> "TargetFile":
    from fiveshot.review.review import Review

    review = Review(result)
    warn(review.notices)
    table = review.candidates()
    if drawn := (table["FirstConfidence"].isna() & (table["Verdict"] == "yes")).sum():
        warn([f"{drawn} calls that are no candidates join the target only by `detect --relearn`"])
    return review.target()
