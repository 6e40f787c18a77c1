"""Arguments that several commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

SetFolder = Annotated[
    Path, typer.Argument(metavar="SET_DIR", help="A folder of <SUBSET>/<name>.wav and <name>.csv.")
]
Model = Annotated[
    Path | None, typer.Option(help="A trained system.", show_default="the bundled detector")
]
Jobs = Annotated[
    int | None, typer.Option(min=1, help="Files worked on at once.", show_default="one per core")
]
Device = Annotated[str, typer.Option(metavar="NAME", help="auto, cpu, cuda or cuda:N.")]
Force = Annotated[
    bool, typer.Option("--force", help="Replace files that fiveshot did not write, or you edited.")
]
ShotCount = Annotated[
    int, typer.Option("--shots", min=1, help="How many of each file's first POS rows are shots.")
]


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        typer.echo(f"warning: {warning}", err=True)


def say(line: str) -> None:
    typer.echo(line, err=True)
