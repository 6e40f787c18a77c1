from pathlib import Path
from typing import Annotated

import typer

from fiveshot.core.errors import InputError


def sample(
    folder: Annotated[Path, typer.Argument(help="Where to put them.")] = Path("sample"),
) -> None:
    """Write a synthetic recording and a small season, each with five marked calls, to try on."""
    from fiveshot.simulation import season
    from fiveshot.simulation.demo import write_sample

    audio, shots = folder / "night.wav", folder / "shots.csv"
    recordings, marked, truth = (
        folder / n for n in (season.RECORDINGS, season.SHOTS, season.CALLS)
    )
    for path in (audio, shots, recordings, marked, truth):
        if path.exists():
            raise InputError(f"{path}: already exists; name another folder")
    calls = write_sample(audio, shots)
    typer.echo(f"{audio} holds {calls} calls of one kind among others; {shots} marks five of them")
    calls = len(season.write_season(folder))
    typer.echo(
        f"{recordings} holds {calls} calls among look-alikes; {marked} marks five, and {truth} all"
    )
