"""Knows the examples' own recordings again, wherever they have been moved."""

import hashlib
import os

import numpy as np

from fiveshot.audio.samples import Audio
from fiveshot.audio.source import Source

# Of a long recording, only this many pieces are read.
PIECES, PIECE_SIZE = 16, 2**16


def file_name(source: Source) -> str:
    """A link has the name of the file that it leads to."""
    return "" if isinstance(source, Audio) else source.path.resolve().name


def identity(source: Source) -> str:
    """The same for the same name and content."""
    digest = hashlib.sha256(os.fsencode(file_name(source)))
    if isinstance(source, Audio):
        for start in _piece_starts(source.length):
            digest.update(source.read(start, start + PIECE_SIZE).tobytes())
    else:
        with source.path.open("rb") as file:
            for start in _piece_starts(file.seek(0, os.SEEK_END)):
                file.seek(start)
                digest.update(file.read(PIECE_SIZE))
    return digest.hexdigest()[:32]


def _piece_starts(size: int) -> list[int]:
    return np.unique(np.linspace(0, max(0, size - PIECE_SIZE), PIECES).astype(int)).tolist()
