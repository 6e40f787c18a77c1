import os
import shlex
import subprocess
from pathlib import Path
from typing import Annotated

import typer

from fiveshot.cli.options import warn
from fiveshot.cli.serving import NoBrowser, Port, serve
from fiveshot.core.errors import InputError


def mark(
    audio: Annotated[Path, typer.Argument(help="A recording, or a folder of them.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The table of shots, to start or to add to.")
    ] = Path("shots.csv"),
    channel: Annotated[
        int | None, typer.Option(min=1, help="Counted from 1.", show_default="all, mixed")
    ] = None,
    port: Port = 0,
    no_browser: NoBrowser = False,
) -> None:
    """Draw boxes around a few calls, in your browser, to give `detect` its shots."""
    from fiveshot.audio.folders import find_audio
    from fiveshot.audio.source import OnDisk, opened
    from fiveshot.core.outputs import check_writable
    from fiveshot.review.page.marking import Marking
    from fiveshot.review.page.server import PageServer
    from fiveshot.review.page.shots_file import ShotsFile
    from fiveshot.tables.names import legible

    if audio.is_dir():
        listing = find_audio(audio)
        warn(f"{audio / path}: {reason}" for path, reason in listing.skipped.items())
        sources = {legible(p.as_posix()): OnDisk(audio / p, channel) for p in listing.recordings}
        if not sources:
            raise InputError(f"{audio}: holds no recordings")
    else:
        sources = {legible(audio.name): OnDisk(audio, channel)}
        with opened(OnDisk(audio, channel)):
            pass
    if output.suffix.lower() != ".csv":
        raise InputError(f"{output}: the shots are written as CSV, so its name must end in .csv")
    check_writable([output], [source.path for source in sources.values()])
    table = ShotsFile(output, channel)

    quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
    command = quote(["fiveshot", "detect", str(audio), "--shots", str(output), "-o", "found.csv"])
    serve(PageServer("mark.html", Marking(sources, table, command).routes(), port), no_browser)
    if count := len(table.shots()):
        typer.echo(f"{output} holds {count} shot{'s' * (count > 1)}. Next: {command}")
