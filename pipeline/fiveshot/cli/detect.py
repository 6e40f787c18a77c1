from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fiveshot.cli.options import Jobs, Model, warn
from fiveshot.core.errors import InputError
from fiveshot.core.outputs import check_writable
from fiveshot.tables.formats import Format

if TYPE_CHECKING:
    from fiveshot.survey.archive import Archive
    from fiveshot.survey.job import Job, Outcome

SOME_SKIPPED = 3


def detect(
    audio: Annotated[Path, typer.Argument(help="The recording that the shots are marked in.")],
    shots: Annotated[Path, typer.Option(help="A CSV, a Raven table or Audacity labels.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A .csv, a .txt (Raven) or, with --in, a folder.")
    ],
    folder: Annotated[
        Path | None, typer.Option("--in", help="Search every recording below this folder.")
    ] = None,
    kind: Annotated[
        Format | None, typer.Option("--format", show_default="by the output's extension")
    ] = None,
    label: Annotated[str | None, typer.Option(help="Use only the shots with this label.")] = None,
    label_column: Annotated[str | None, typer.Option(help="The table's column of labels.")] = None,
    complete: Annotated[
        bool, typer.Option("--complete", help="Every call up to the last shot is marked.")
    ] = False,
    threshold: Annotated[
        float | None,
        typer.Option(min=0.05, max=1, help="The lowest confidence.", show_default="the model's"),
    ] = None,
    channel: Annotated[
        int | None, typer.Option(min=1, help="Counted from 1.", show_default="their mean")
    ] = None,
    clips: Annotated[Path | None, typer.Option(help="A folder for a clip of each event.")] = None,
    plot: Annotated[
        Path | None, typer.Option(help="A picture to write; with --in, a folder of them.")
    ] = None,
    model: Model = None,
    jobs: Jobs = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="With --in, work on this Dask cluster.")
    ] = None,
) -> None:
    """Find every other occurrence of the sounds that you marked."""
    from fiveshot.core.model_file import ModelFile
    from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
    from fiveshot.tables.old_marks import read_marks, shots_by_label

    if scheduler and not folder:
        raise InputError("--scheduler shares out the recordings of a folder, so it needs --in")
    marks = read_marks(shots, audio, label_column)
    labelled = shots_by_label(marks, str(shots), label=label, complete=complete)
    system = ModelFile.load(model or BUNDLED_MODEL)
    inputs = [audio, shots, model or BUNDLED_MODEL]

    from fiveshot.survey.archive import Archive
    from fiveshot.survey.job import Job

    if folder:
        job = Job(system, audio.absolute(), labelled, channel, threshold)
        archive = Archive(folder.resolve(), clips and clips.resolve(), plot and plot.resolve())
        _detect_in_archive(job, archive, output, kind, inputs, jobs, scheduler)
    else:
        job = Job(system, audio, labelled, channel, threshold)
        _detect_in_recording(job, output, kind or Format.of(output), inputs, clips, plot)


def _detect_in_recording(
    job: "Job",
    output: Path,
    kind: Format,
    inputs: list[Path],
    clips: Path | None,
    plot: Path | None,
) -> None:
    from fiveshot.core.progress import progress
    from fiveshot.tables.exports import write_events

    check_writable([output, *filter(None, [plot])], inputs)
    if plot and plot.suffix.lower() not in (".png", ".pdf", ".svg", ".jpg"):
        raise InputError(f"{plot}: name the picture .png, .pdf, .svg or .jpg")
    with progress("Searching", len(job.shots)) as advance:
        outcome = job.run(job.source, job.source.name, clips, plot, advance)
    write_events(output, outcome.events, kind)
    _warn_if_cut_off({job.source: outcome})
    typer.echo(f"{len(outcome.events)} events: {output}")


def _detect_in_archive(
    job: "Job",
    archive: "Archive",
    output: Path,
    kind: Format | None,
    inputs: list[Path],
    jobs: int | None,
    scheduler: str | None,
) -> None:
    from fiveshot.survey.archive import Ledger, search_archive
    from fiveshot.survey.destination import Destination
    from fiveshot.survey.job import Outcome

    destination, recordings = Destination.choose(output, kind), archive.recordings()
    files = destination.files(recordings)
    check_writable(set(files.values()), [*inputs, *(archive.folder / r for r in recordings)])
    ledger = Ledger(destination.ledger, job, archive)
    results = search_archive(
        job, archive, recordings, ledger, lambda line: typer.echo(line, err=True), jobs, scheduler
    )
    outcomes = {path: result for path, result in results.items() if isinstance(result, Outcome)}
    destination.write(archive.folder, outcomes, files)
    _warn_if_cut_off(outcomes)
    events = sum(len(outcome.events) for outcome in outcomes.values())
    typer.echo(f"{events} events in {len(outcomes)} recordings: {output}")
    if skipped := len(results) - len(outcomes):
        typer.echo(f"error: {skipped} of {len(results)} recordings were skipped", err=True)
        raise typer.Exit(SOME_SKIPPED)


def _warn_if_cut_off(outcomes: dict[Path, "Outcome"]) -> None:
    from fiveshot.detection.findings import cut_off_notice

    warn(cut_off_notice(path, o.seconds) for path, o in outcomes.items() if o.is_cut_off)
