"""What recorders write beside the sound: GUANO, Wildlife Acoustics' own chunk, BWF and comments."""

import math
import struct
from contextlib import suppress
from dataclasses import dataclass, field

from fiveshot.audio.reading.riff import WavLayout

WAMD_FIELDS = {0x05: "timestamp", 0x0F: "te"}
BWF_ORIGINATION = slice(320, 338)
# No recording that was slowed down for human ears plays at such a rate.
ULTRASONIC_RATE = 192_000
LARGEST_EXPANSION = 100
CLIP_TAG = "fiveshot clip"


@dataclass(frozen=True)
class Metadata:
    fields: dict[str, str] = field(default_factory=dict)
    """GUANO's, with names in lower case."""
    comment: str = ""
    software: str = ""
    origination: str = ""
    """BWF's date and time, run together."""

    @classmethod
    def of(cls, layout: WavLayout | None) -> "Metadata":
        if layout is None:
            return cls()
        chunks = layout.chunks
        return cls(
            _wamd_fields(chunks.get(b"wamd", b"")) | _guano_fields(chunks.get(b"guan", b"")),
            _text(chunks.get(b"ICMT", b"")),
            _text(chunks.get(b"ISFT", b"")),
            _text(chunks.get(b"bext", b"")[BWF_ORIGINATION]),
        )

    @property
    def is_own_clip(self) -> bool:
        return self.software.startswith(CLIP_TAG)

    def expansion(self, file_rate: int) -> float:
        """How many times slower than life the file plays."""
        factor, real_rate = self._number("te"), self._number("samplerate")
        # A program that restores the real rate may leave the factor behind.
        is_restored = real_rate == file_rate >= ULTRASONIC_RATE
        return factor if 1 < factor <= LARGEST_EXPANSION and not is_restored else 1

    def _number(self, name: str) -> float:
        with suppress(KeyError, ValueError):
            return float(self.fields[name])
        return math.nan


def _text(content: bytes) -> str:
    return content.decode(errors="replace").strip("\0 \r\n")


def _guano_fields(content: bytes) -> dict[str, str]:
    lines = (line.partition(":") for line in _text(content).splitlines())
    return {name.strip().lower(): value.strip() for name, _, value in lines}


def _wamd_fields(content: bytes) -> dict[str, str]:
    fields, position = {}, 0
    while position + 6 <= len(content):
        key, size = struct.unpack_from("<HI", content, position)
        value = content[position + 6 : position + 6 + size]
        if name := WAMD_FIELDS.get(key):
            fields[name] = str(int.from_bytes(value, "little")) if size == 2 else _text(value)
        position += 6 + size
    return fields
