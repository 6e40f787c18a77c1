"""Serves one page and its routes on loopback."""

import mimetypes
import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.responses import FileResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from fiveshot.core.errors import InputError
from fiveshot.review.page.guard import LOOPBACK, Guard

STATIC = Path(__file__).with_name("static")
# Windows' registry may call scripts plain text, which browsers refuse to run as modules.
mimetypes.add_type("text/javascript", ".js")


class PageServer:
    """Listens from the moment it is made. Port 0 is any free one."""

    def __init__(self, page: str, routes: Sequence[Route], port: int = 0) -> None:
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError as error:
            cause = os.strerror(error.errno or 0).lower()
            raise InputError(f"--port {port}: {cause}; leave it out to get a free one") from None
        port, token = self._socket.getsockname()[1], secrets.token_urlsafe(16)
        self.address = f"http://{LOOPBACK}:{port}/{token}/"
        index = Route("/", lambda request: FileResponse(STATIC / page))
        inside = [index, *routes, Mount("/static", StaticFiles(directory=STATIC))]
        app = Guard(Starlette(routes=[Mount(f"/{token}", routes=inside)]), token, port)
        self._uvicorn = uvicorn.Server(
            uvicorn.Config(app, log_level="error", lifespan="off", ws="none", proxy_headers=False)
        )

    def run(self, *, open_browser: bool = False) -> None:
        """Until Ctrl+C or `stop`."""
        if open_browser:
            # A browser that runs in the terminal returns only when it is closed.
            threading.Thread(target=webbrowser.open, args=[self.address], daemon=True).start()
        with self._socket, suppress(KeyboardInterrupt):
            self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True
