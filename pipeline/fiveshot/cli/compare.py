from pathlib import Path
from typing import Annotated

import typer

from fiveshot.cli.options import warn


def compare(
    systems: Annotated[
        list[str], typer.Argument(help="Prediction CSVs, or the names of systems in submissions/.")
    ],
    reference: Annotated[Path, typer.Option(metavar="SET_DIR", help="The annotated set.")] = Path(
        "data/raw/validation"
    ),
    seed: Annotated[int, typer.Option(min=0, help="Seeds the resampling.")] = 0,
) -> None:
    """Set systems side by side, with 95% intervals and paired differences from the first."""
    from fiveshot.challenge.scoring.bootstrap import bootstrap
    from fiveshot.challenge.scoring.measure import score
    from fiveshot.core.printing import print_table

    def table_of(name: str) -> Path:
        staged = Path("submissions", name, "validation.csv")
        return staged if staged.is_file() and not Path(name).is_file() else Path(name)

    reports = [score(table_of(name), reference) for name in systems]
    warn(warning for report in reports for warning in report.warnings)
    first, *others = estimates = bootstrap(reports, seed)
    print_table(
        "F in percent, with 95% intervals over recordings",
        ["", *systems],
        ([figure, *(system[figure] for system in estimates)] for figure in first),
    )
    if others:
        print_table(
            f"Paired differences from {systems[0]}",
            ["", *systems[1:]],
            ([figure, *(system[figure] - first[figure] for system in others)] for figure in first),
        )
    subsets = [recording.subset for recording in reports[0].files]
    if lone := [name for name in subsets if subsets.count(name) == 1]:
        warn([f"a lone recording gives no interval: {', '.join(lone)}"])
