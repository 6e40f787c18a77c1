from pathlib import Path
from typing import Annotated

import typer

from fiveshot.cli.options import warn
from fiveshot.cli.serving import NoBrowser, Port, serve


def review(
    result: Annotated[Path, typer.Argument(help="What `fiveshot detect` wrote.")],
    verdicts: Annotated[
        Path | None, typer.Option(help="A table of verdicts to take in, as from Raven.")
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(
            min=0.05, max=1, metavar="T", help="The lowest confidence.", show_default="the search's"
        ),
    ] = None,
    save_target: Annotated[
        Path | None, typer.Option(help="Keep the shots and verdicts for `detect --target`.")
    ] = None,
    no_page: Annotated[
        bool, typer.Option("--no-page", help="Only write the result, with the verdicts so far.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace outputs even if they have been edited.")
    ] = False,
    port: Port = 0,
    no_browser: NoBrowser = False,
) -> None:
    """Say yes or no to a few candidates, in your browser, and the whole search improves."""
    from fiveshot.core.ownership import OwnFiles
    from fiveshot.review.page.reviewing import Reviewing
    from fiveshot.review.page.server import PageServer
    from fiveshot.review.review import Review

    reviewed = Review(result, real_time=True)
    if save_target:
        OwnFiles(save_target, force=force).check([save_target], [result, reviewed.verdicts_path])
    if threshold is not None:
        reviewed.threshold = threshold
    if verdicts:
        reviewed.tell(verdicts)
    warn(reviewed.notices)

    def write() -> list[str]:
        events, warnings = reviewed.save(force=force)
        lines = [f"Wrote {len(events):,} detection{'s' * (len(events) != 1)} to {result}."]
        if save_target:
            reviewed.target().save(save_target, force=force)
            lines.append(f"Wrote the target to {save_target}.")
        return [*lines, *(f"Warning: {warning}." for warning in warnings)]

    is_due = no_page or verdicts or save_target or threshold is not None
    if not no_page:
        page = Reviewing(reviewed, result.name, write)
        serve(PageServer("review.html", page.routes(), port), no_browser)
        is_due = is_due or not page.is_written
    if reviewed.verdicts_path.exists():
        typer.echo(f"The verdicts are in {reviewed.verdicts_path}.")
    if is_due:
        typer.echo("\n".join(write()))
    for label in reviewed.labels:
        if precision := reviewed.precision(label):
            typer.echo(f"{label}: {precision}" if label else precision)
