"""Downloads one large file from a server that is busy, over a connection that breaks."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import TypeVar

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from fiveshot.core.errors import InputError
from fiveshot.core.progress import progress

Result = TypeVar("Result")

# A busy archive may turn away clients that do not say who they are.
USER_AGENT = "fiveshot (DCASE Task 5 pipeline)"
TIMEOUT_SECONDS = (15, 60)
CHUNK_BYTES = 2**16
MOST_FRUITLESS_TRIES = 9
# A machine without a network should not wait for minutes to be told so.
MOST_TRIES_UNANSWERED = 3
LONGEST_PAUSE_SECONDS = 60
LONGEST_RETRY_AFTER_SECONDS = 3600
BUSY = (408, 429, 500, 502, 503, 504)
BROKEN = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


class Unavailable(InputError):
    """The file is not published, or no server answers. Trying again now would not help."""


class _Interrupted(Exception):
    def __init__(self, cause: str, retry_after_seconds: float = 0) -> None:
        super().__init__(cause)
        self.retry_after_seconds = retry_after_seconds


class Transfer:
    """Bytes gather in `partial`, where a later run finds them too."""

    def __init__(self, url: str, partial: Path) -> None:
        self._url, self._partial, self._was_answered = url, partial, False

    @property
    def received_bytes(self) -> int:
        return self._partial.stat().st_size if self._partial.is_file() else 0

    def total_bytes(self) -> int:
        """Zero if the server does not say."""

        def ask() -> int:
            with self._response("0-0") as response:
                return _total_bytes(response)

        return self._retried(ask)

    def complete(self, task: str) -> None:
        self._partial.parent.mkdir(parents=True, exist_ok=True)
        self._retried(lambda: self._receive(task))

    def _receive(self, task: str) -> None:
        start = self.received_bytes
        with self._response(f"{start}-") as response:
            total = _total_bytes(response)
            if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                if start == total:
                    return
                self._partial.unlink(missing_ok=True)
                raise _Interrupted("what was received before is not part of this file")
            # A server that cannot resume sends the whole file again.
            is_resumed = response.status_code == HTTPStatus.PARTIAL_CONTENT
            with (
                self._partial.open("ab" if is_resumed else "wb") as file,
                progress(task, total) as advance,
            ):
                advance(file.tell())
                for chunk in response.iter_content(CHUNK_BYTES):
                    advance(file.write(chunk))
        if self.received_bytes < total:
            raise _Interrupted("the transfer ended early")

    @contextmanager
    def _response(self, byte_range: str) -> Iterator[requests.Response]:
        headers = {
            "User-Agent": USER_AGENT,
            "Range": f"bytes={byte_range}",
            "Accept-Encoding": "identity",
        }
        try:
            with requests.get(
                self._url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS
            ) as response:
                self._was_answered = True
                status = f"the server answers {response.status_code} {response.reason}"
                if response.status_code in BUSY:
                    raise _Interrupted(status, _retry_after_seconds(response))
                is_past_end = response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE
                if not (response.ok or is_past_end):
                    raise Unavailable(f"{self._url}: {status}")
                yield response
        except requests.exceptions.SSLError as error:
            if self._was_answered:
                raise _Interrupted("the connection broke") from None
            raise Unavailable(f"{self._url}: no secure connection: {error}") from None
        except BROKEN:
            cause = "the connection broke" if self._was_answered else "no server answers"
            raise _Interrupted(cause) from None

    def _retried(self, attempt: Callable[[], Result]) -> Result:
        fruitless, furthest = 0, self.received_bytes
        while True:
            try:
                return attempt()
            except _Interrupted as stop:
                # Only tries that get no further count, since 20 GB may break many times.
                fruitless = 1 if self.received_bytes > furthest else fruitless + 1
                furthest = max(furthest, self.received_bytes)
                if not self._was_answered and fruitless >= MOST_TRIES_UNANSWERED:
                    raise Unavailable(f"{self._url}: {stop}") from None
                pause = stop.retry_after_seconds or min(2 ** (fruitless - 1), LONGEST_PAUSE_SECONDS)
                if fruitless >= MOST_FRUITLESS_TRIES or pause > LONGEST_RETRY_AFTER_SECONDS:
                    raise InputError(
                        f"{self._url}: {stop}; run again in {max(1, pause / 60):.0f} min,"
                        " and the download resumes"
                    ) from None
                print(f"{self._url}: {stop}; trying again in {pause:.0f} s", file=sys.stderr)
                time.sleep(pause)


def _total_bytes(response: requests.Response) -> int:
    whole = response.headers.get("Content-Length", "") if response.status_code == 200 else ""
    stated = whole or response.headers.get("Content-Range", "").rpartition("/")[2]
    return int(stated) if stated.isdigit() else 0


def _retry_after_seconds(response: requests.Response) -> float:
    try:
        return Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0
