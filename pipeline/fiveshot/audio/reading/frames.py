"""A file's samples on all of its channels, before they are mixed."""

from abc import ABC, abstractmethod

from fiveshot.core.arrays import Floats


class UnreadableError(Exception):
    """Says why, without the file's name."""


class Frames(ABC):
    rate: int
    length: int
    channels: int
    is_cut_off: bool = False
    """Whether the file is known to end before its audio did."""
    lost_seconds: float = 0
    """Damaged audio inside the file, which reads as silence."""

    @abstractmethod
    def read(self, start: int, stop: int) -> Floats:
        """(samples, channels) as float32, from inside the length. Damage may make it shorter."""
