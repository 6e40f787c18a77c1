from pathlib import Path
from typing import Annotated

import typer


def check(
    submission: Annotated[Path, typer.Argument(help="A submission zip or a prediction CSV.")],
    folder: Annotated[
        Path | None,
        typer.Argument(
            metavar="[SET_DIR]", help="The set it is for, to check names and times too."
        ),
    ] = None,
) -> None:
    """Check a submission against the challenge's rules."""
    from fiveshot.challenge.data.layout import find_recordings
    from fiveshot.challenge.submission.check_package import check_package
    from fiveshot.challenge.submission.check_table import check_table, extents
    from fiveshot.tables.cells import read_bytes

    known = extents(find_recordings(folder)) if folder else None
    if submission.suffix.lower() == ".zip":
        problems = list(check_package(submission, known))
    else:
        problems = list(check_table(submission, read_bytes(submission), known))
    for problem in problems:
        typer.echo(f"{'error' if problem.is_fatal else 'warning'}: {problem.text}", err=True)
    if any(problem.is_fatal for problem in problems):
        raise typer.Exit(1)
    unchecked = "" if folder else "; give SET_DIR to check its recordings and times too"
    typer.echo(f"{submission} is valid{unchecked}")
