"""The command line. Commands import what they need when they run, so that `--help` is quick."""

import typer

from fiveshot.cli.check import check
from fiveshot.cli.compare import compare
from fiveshot.cli.detect import detect
from fiveshot.cli.predict import predict
from fiveshot.cli.sample import sample
from fiveshot.cli.score import score
from fiveshot.core.errors import reported

app = typer.Typer(
    help="Mark five examples of a sound, get every other occurrence.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (detect, sample, predict, score, compare, check):
    app.command()(command)


def main() -> None:
    with reported():
        app()
