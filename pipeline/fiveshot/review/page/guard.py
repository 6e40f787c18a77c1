"""Keeps everyone out but the page that the command opened.

Any site in the user's browser can send requests to loopback, and so can other users of the
machine. They lack the token, which is the first part of every path. The Host check stops a site
that has pointed its own name at loopback, and the Origin check one that has seen the address.
"""

from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
REFUSAL = "fiveshot answers only the page that it opened. Use the address that it printed."
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none';"
        " frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token.encode()
        # Browsers leave out port 80.
        self._hosts = [f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        app = self._app if self._admits(scope) else PlainTextResponse(REFUSAL, 403)
        await app(scope, receive, send_with_headers)

    def _admits(self, scope: Scope) -> bool:
        headers, token = Headers(scope=scope), scope["path"].removeprefix("/").partition("/")[0]
        own_origin = f"http://{headers.get('host')}"
        return (
            headers.get("host") in self._hosts
            and headers.get("origin", own_origin) == own_origin
            and compare_digest(token.encode(), self._token)
        )
