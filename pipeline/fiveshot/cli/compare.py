from pathlib import Path
from typing import Annotated

import typer

from fiveshot.cli.options import warn


def compare(
    names: Annotated[
        list[str],
        typer.Argument(
            help="Prediction CSVs, systems in submissions/, DVC experiments, git revisions,"
            " `workspace`, or REVISION:SYSTEM."
        ),
    ],
    system: Annotated[
        str | None,
        typer.Option(
            help="The system to take from each experiment or revision.",
            show_default="those named, or else those that differ",
        ),
    ] = None,
    reference: Annotated[
        Path | None,
        typer.Option(
            metavar="SET_DIR", help="The annotated set.", show_default="data/raw/validation"
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the resampling.")] = 0,
) -> None:
    """Set systems side by side, with 95% intervals and paired differences from the first."""
    from fiveshot.challenge.experiments import comparisons
    from fiveshot.challenge.scoring.bootstrap import bootstrap
    from fiveshot.core.printing import print_table

    for comparison in comparisons(names, system, reference):
        headings, reports = zip(*comparison, strict=True)
        warn(warning for report in reports for warning in report.warnings)
        first, *others = estimates = bootstrap(reports, seed)
        print_table(
            "F in percent, with 95% intervals over recordings",
            ["", *headings],
            ([figure, *(each[figure] for each in estimates)] for figure in first),
        )
        if others:
            print_table(
                f"Paired differences from {headings[0]}",
                ["", *headings[1:]],
                ([figure, *(each[figure] - first[figure] for each in others)] for figure in first),
            )
    subsets = [recording.subset for recording in reports[0].files]
    if lone := [name for name in subsets if subsets.count(name) == 1]:
        warn([f"a lone recording gives no interval: {', '.join(lone)}"])
