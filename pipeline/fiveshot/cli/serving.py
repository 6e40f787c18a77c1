"""What the commands that open a page share."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from fiveshot.review.page.server import PageServer

Port = Annotated[
    int, typer.Option(min=0, max=65535, help="The local port.", show_default="any free one")
]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")]


def serve(server: "PageServer", no_browser: bool) -> None:
    typer.echo(f"The page is at {server.address}\nPress Ctrl+C here when you are done.")
    server.run(open_browser=not no_browser)
    # Ends the line on which the terminal shows ^C.
    typer.echo()
