"""Lets Ctrl-C end long work in other threads, which Python itself cannot interrupt."""

import threading

_thread = threading.local()


class Stopped(BaseException):
    """Like KeyboardInterrupt, it passes through handlers of ordinary errors."""


def obey(signal: threading.Event) -> None:
    """Make `check` raise in this thread once the signal is set."""
    _thread.signal = signal


def check() -> None:
    """Call this between blocks of any long work."""
    if (signal := getattr(_thread, "signal", None)) and signal.is_set():
        raise Stopped
