"""Sound that can be opened when it is needed, so that thousands of recordings cost no handles."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from fiveshot.audio.file import AudioFile
from fiveshot.audio.samples import Audio


@dataclass(frozen=True)
class OnDisk:
    path: Path
    channel: int | None = None
    """Counted from 1. None mixes them."""

    @property
    def name(self) -> str:
        return str(self.path)


Source: TypeAlias = OnDisk | Audio


def opened(source: Source) -> AbstractContextManager[Audio]:
    if isinstance(source, Audio):
        return nullcontext(source)
    return AudioFile(source.path, source.channel, salvage=True)
