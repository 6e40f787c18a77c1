"""The command line. Commands import what they need when they run, so that `--help` is quick."""

from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from fiveshot.cli.check import check
from fiveshot.cli.compare import compare
from fiveshot.cli.detect import detect
from fiveshot.cli.evaluate import evaluate
from fiveshot.cli.learn import learn
from fiveshot.cli.mark import mark
from fiveshot.cli.predict import predict
from fiveshot.cli.review import review
from fiveshot.cli.sample import sample
from fiveshot.cli.score import score
from fiveshot.core.errors import reported

COMMANDS: dict[str, list[Any]] = {
    "Your own recordings": [sample, mark, detect, review, learn, evaluate],
    "The DCASE challenge": [predict, score, compare, check],
}


def _with_bare_flags(parameters: list[Any]) -> list[Any]:
    """Typer would show a type after each flag, as if it took a value."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


app = typer.Typer(
    cls=_Group, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)
for panel, commands in COMMANDS.items():
    for command in commands:
        app.command(cls=_Command, rich_help_panel=panel)(command)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"fiveshot {version('fiveshot')}")
        raise typer.Exit


@app.callback()
def _fiveshot(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Mark five examples of a sound, get every other occurrence."""


def main() -> None:
    with reported():
        app()
