import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fiveshot.cli.options import Force, say, warn
from fiveshot.cli.shot_options import Columns, LabelColumn, Sheet

if TYPE_CHECKING:
    import pandas as pd

    from fiveshot.survey.evaluation.scores import Evaluation

RECORDINGS_SHOWN = 20
HEADINGS = {
    "Calls": "Calls",
    "Hits": "Hits",
    "FalseAlarms": "False alarms",
    "Misses": "Misses",
    "Precision": "Precision",
    "Recall": "Recall",
    "F": "F",
    "AP": "AP",
    "FalsePerHour": "False/h",
}


def evaluate(
    result: Annotated[Path, typer.Argument(help="What `detect`, or another detector, wrote.")],
    reference: Annotated[
        Path, typer.Argument(help="Your own marks of every call: a table, or a folder of them.")
    ],
    shots: Annotated[
        list[Path] | None,
        typer.Option(help="The examples, which count neither way.", show_default="the search's"),
    ] = None,
    folder: Annotated[
        Path | None,
        typer.Option("--in", help="The recordings searched.", show_default="the search's"),
    ] = None,
    label: Annotated[
        str | None, typer.Option(metavar="NAME", help="Score only this label.")
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="The lowest confidence.", show_default="the result's"),
    ] = None,
    iou: Annotated[
        float,
        typer.Option(help="A hit shares more than this of the time that it and its call span."),
    ] = 0.3,
    complete: Annotated[
        bool, typer.Option("--complete", help="Excuse all up to each recording's last shot.")
    ] = False,
    annotated_only: Annotated[
        bool,
        typer.Option(
            "--annotated-only", help="Leave out recordings that REFERENCE does not mention."
        ),
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A CSV for every score at every threshold."),
    ] = None,
    force: Force = False,
    label_column: LabelColumn = None,
    column: Columns = None,
    sheet: Sheet = None,
) -> None:
    """Score a result against your own tables: precision, recall, F, AP and false alarms an hour."""
    from fiveshot.core.ownership import OwnFiles
    from fiveshot.survey.evaluation.evaluate import evaluate
    from fiveshot.tables.exports import render_table
    from fiveshot.tables.layout import parse_columns

    evaluation = evaluate(
        result,
        reference,
        shots=shots or None,
        folder=folder,
        label=label,
        threshold=threshold,
        min_iou=iou,
        complete=complete,
        annotated_only=annotated_only,
        label_column=label_column,
        columns=parse_columns(column),
        sheet=sheet,
    )
    if output:
        (files := OwnFiles(output, force=force)).check([output], evaluation.inputs)
        files.write(output, render_table(evaluation.table().round(4)))
    say(evaluation.summary)
    warn(evaluation.notices)
    _print(evaluation)


def _print(evaluation: "Evaluation") -> None:
    import pandas as pd

    recordings = evaluation.scores(["Audiofilename"])
    if len(recordings) > RECORDINGS_SHOWN:
        worst = (recordings["FalseAlarms"] + recordings["Misses"]).nlargest(RECORDINGS_SHOWN)
        title = f"The {RECORDINGS_SHOWN} recordings with most errors (-o writes all)"
        _print_scores(title, "Recording", recordings.loc[worst.index], "Audiofilename")
    else:
        _print_scores("By recording", "Recording", recordings, "Audiofilename")
    if evaluation.searches["Label"].any():
        _print_scores("By label", "Label", evaluation.scores(["Label"]), "Label")
    if thresholds := [*filter(None, evaluation.thresholds)]:
        curve = pd.concat(evaluation.scores(threshold=threshold) for threshold in thresholds)
        curve["Threshold"] = curve["Threshold"].map("{:g}".format)
        _print_scores("By threshold", "Threshold", curve.drop(columns="AP"), "Threshold")
    total = {
        name: _shown(value) for name, value in evaluation.scores().to_dict("records")[0].items()
    }
    at = f"At threshold {evaluation.threshold:g}" if evaluation.threshold else "In all"
    typer.echo(
        f"{at}: hits {total['Hits']}, misses {total['Misses']}, false alarms"
        f" {total['FalseAlarms']}; precision {total['Precision']}, recall {total['Recall']},"
        f" F {total['F']}, AP {total['AP']}, false alarms an hour {total['FalsePerHour']}"
    )


def _print_scores(title: str, heading: str, scores: "pd.DataFrame", first: str) -> None:
    from fiveshot.core.printing import print_table
    from fiveshot.tables.names import legible

    names = [name for name in HEADINGS if name in scores]
    rows = scores[[first, *names]].itertuples(index=False)
    print_table(
        title,
        [heading, *map(HEADINGS.__getitem__, names)],
        ([legible(name), *map(_shown, figures)] for name, *figures in rows),
    )


def _shown(figure: object) -> str:
    if not isinstance(figure, float):
        return str(figure)
    return "-" if math.isnan(figure) else f"{figure:.1f}"
