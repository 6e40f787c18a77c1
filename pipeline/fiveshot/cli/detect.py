from pathlib import Path
from typing import Annotated, Any

import typer

from fiveshot.cli import shot_options as shot
from fiveshot.cli.options import Device, Force, Jobs, Model, say
from fiveshot.core.wording import counted
from fiveshot.tables.formats import Format
from fiveshot.tables.layout import parse_columns

SOME_SKIPPED = 3


def _output(*names: str, **details: Any) -> Any:
    return typer.Option(*names, rich_help_panel="Further outputs", **details)


def _review(*names: str, **details: Any) -> Any:
    return typer.Option(*names, rich_help_panel="After a review", **details)


def detect(
    audio: Annotated[
        Path, typer.Argument(metavar="AUDIO_OR_FOLDER", help="A recording, or a folder of them.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A .csv, a .txt (Raven), or a folder for tables.")
    ],
    shots: shot.Shots = None,
    target: shot.SavedTarget = None,
    folder: Annotated[
        Path | None, typer.Option("--in", help="Search this folder instead; AUDIO has the shots.")
    ] = None,
    kind: Annotated[
        Format | None, typer.Option("--format", show_default="by the output's extension")
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(
            min=0.05, max=1, metavar="T", help="The lowest confidence.", show_default="the model's"
        ),
    ] = None,
    label: shot.Label = None,
    complete: shot.Complete = False,
    no_compete: shot.NoCompete = False,
    channel: shot.Channel = None,
    each_channel: Annotated[
        bool, typer.Option("--each-channel", help="Search every channel by itself.")
    ] = False,
    verdicts: Annotated[
        Path | None, _review(metavar="TABLE", help="A table with your verdicts, or a folder.")
    ] = None,
    relearn: Annotated[
        bool, _review("--relearn", help="Learn from the yeses too, and search the audio again.")
    ] = False,
    summary: Annotated[
        Path | None, _output(help="A folder for effort, rates, a figure and a methods paragraph.")
    ] = None,
    clips: Annotated[Path | None, _output(help="A folder for a clip of each event.")] = None,
    clip_sample: Annotated[
        int | None, _output(min=1, metavar="N", help="Only N clips a label, across confidences.")
    ] = None,
    plot: Annotated[Path | None, _output(help="A picture, or for a folder a folder.")] = None,
    bout_gap: Annotated[
        float | None, _output(min=0, metavar="SECONDS", help="Number bouts: calls this close.")
    ] = None,
    time_pattern: Annotated[
        str | None, _output(metavar="PATTERN", help="How names give the time, as %Y%m%d_%H%M%S.")
    ] = None,
    time_zone: Annotated[
        str | None, _output(metavar="ZONE", help="Give clock times here, as Europe/Paris or UTC-3.")
    ] = None,
    label_column: shot.LabelColumn = None,
    columns: shot.Columns = None,
    sheet: shot.Sheet = None,
    frequency_unit: shot.FrequencyUnit = None,
    force: Force = False,
    model: Model = None,
    device: Device = "auto",
    jobs: Jobs = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Search a folder on this Dask cluster.")
    ] = None,
) -> None:
    """Find every other occurrence of the sounds that you marked."""
    try:
        events = shot.speaking_detector(model, device).detect(
            audio,
            shots or None,
            target=target,
            folder=folder,
            output=output,
            format=kind,
            threshold=threshold,
            label=label,
            complete=complete,
            compete=not no_compete,
            channel=channel,
            each_channel=each_channel,
            verdicts=verdicts,
            relearn=relearn,
            summary=summary,
            clips=clips,
            clip_sample=clip_sample,
            plot=plot,
            bout_gap=bout_gap,
            time_pattern=time_pattern,
            time_zone=time_zone,
            label_column=label_column,
            columns=parse_columns(columns),
            sheet=sheet,
            frequency_unit=frequency_unit,
            force=force,
            jobs=jobs,
            scheduler=scheduler,
        )
    except KeyboardInterrupt:
        say("Stopped. Finished recordings are kept; run the same command to go on.")
        raise
    searched, skipped = events.attrs["searched"], events.attrs["skipped"]
    where = f" in {counted(len(searched), 'recording')}" if folder or audio.is_dir() else ""
    typer.echo(f"{counted(len(events), 'event')}{where}: {output}")
    if skipped:
        total = len({*searched, *skipped})
        say(f"error: {len(skipped)} of {total} recordings were skipped, wholly or for a label")
        raise typer.Exit(SOME_SKIPPED)
