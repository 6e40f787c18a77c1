from pathlib import Path
from typing import Annotated

import typer

from fiveshot.core.errors import InputError


def sample(
    folder: Annotated[Path, typer.Argument(help="Where to put it.")] = Path("sample"),
) -> None:
    """Write a synthetic recording with five marked calls, to try `detect` on."""
    from fiveshot.simulation.demo import write_sample

    audio, shots = folder / "night.wav", folder / "shots.csv"
    for path in (audio, shots):
        if path.exists():
            raise InputError(f"{path}: already exists; name another folder")
    calls = write_sample(audio, shots)
    typer.echo(f"{audio} holds {calls} calls of one kind among others; {shots} marks five of them")
