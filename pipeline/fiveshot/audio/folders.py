"""Every file below a folder that could be a recording: to be read, or named with a reason."""

import os
import re
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from fiveshot.core.errors import InputError


def _suffixes(names: str) -> frozenset[str]:
    return frozenset(f".{name}" for name in names.split())


READABLE = _suffixes(
    "wav wave bwf rf64 bw64 w64 aif aiff aifc caf au snd sph flac wv ape tta mp3 mp2 mpga m4a m4b"
    " aac alac ac3 ogg oga opus spx wma amr awb 3ga mka weba"
    " mp4 m4v mov 3gp 3g2 avi mkv webm wmv asf mts m2ts mpg mpeg ogv flv"
)
NOT_SOUND = _suffixes(
    "csv tsv txt log md json xml yaml yml toml ini cfg config html htm pdf rtf doc docx odt ppt"
    " pptx xls xlsx xlsm ods numbers textgrid svl eaf parquet feather db sqlite mdb accdb rds rdata"
    " rda png jpg jpeg gif bmp tif tiff svg eps webp heic ico thm gpx kml kmz shp shx dbf prj gpkg"
    " py pyc r ipynb exe dll lnk url m3u m3u8 pls cue pk pkf sfk asd reapeaks dvc fiveshot"
    " safetensors npy npz pt ckpt sm4dump sm4s miniconfig"
)
ADVICE = {
    _suffixes("wac w4v"): "Wildlife Acoustics' own format; convert it to WAV with Kaleidoscope",
    _suffixes("sud"): "SoundTrap's own format; convert it to WAV with SoundTrap Host",
    _suffixes("raw pcm"): "bare samples, with no header to give their rate; convert them to WAV",
    _suffixes("zc"): "a zero-crossing file, which holds no sound",
    _suffixes("zip tar gz tgz bz2 xz 7z rar"): "packed; unpack it if it holds recordings",
}
# Kept by operating systems on cards and disks.
SYSTEM_NAMES = ("__MACOSX", "System Volume Information", "$RECYCLE.BIN", "lost+found", "@eaDir")
OPENING_BYTES = 512
_SOUND_OPENING = re.compile(
    rb"(RIF[FX]|RF64|BW64)....(WAVE|AVI )|riff\.|FORM....AIF|caff|\.snd|fLaC|OggS|wvpk|ID3|#!AMR"
    rb"|....ftyp(M4A|mp4|iso|qt|3gp)|\x1aE\xdf\xa3|0&\xb2u",
    re.DOTALL,
)
_TEXT_OPENING = re.compile(rb"[^\0-\x08\x0e-\x19]*")
# AppleDouble twins, and outputs that are still being written.
_LEFTOVER = re.compile(r"\._|\.\d+\.partial\.")


@dataclass(frozen=True)
class Listing:
    """Paths are from the folder, and in order."""

    recordings: list[Path] = field(default_factory=list)
    skipped: dict[Path, str] = field(default_factory=dict)


def find_audio(folder: Path) -> Listing:
    """Linked folders are followed, each once. Hidden folders are not entered."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    recordings, skipped = [], {}
    # A link to a folder above would bring in all of the archive's neighbours.
    visited = {_identity(parent) for parent in folder.resolve().parents}
    waiting = deque([Path()])
    while waiting:
        below = waiting.popleft()
        try:
            entries = _entries_once(folder / below, visited)
        except OSError as error:
            if below == Path():
                raise InputError(f"{folder}: cannot be listed: {error.strerror}") from None
            skipped[below] = f"the folder cannot be listed: {error.strerror}"
            continue
        for entry in entries:
            try:
                if not _is_folder(entry):
                    if _is_recording(entry):
                        recordings.append(below / entry.name)
                elif not entry.name.startswith((".", *SYSTEM_NAMES)):
                    # Links come last, so that a folder keeps its own name.
                    add = waiting.append if entry.is_symlink() else waiting.appendleft
                    add(below / entry.name)
            except InputError as reason:
                skipped[below / entry.name] = str(reason)
            except OSError as error:
                skipped[below / entry.name] = f"cannot be read: {error.strerror}"
    return Listing(sorted(recordings), dict(sorted(skipped.items())))


def advice_for(name: str) -> str | None:
    """What to do with a file of a known kind that cannot be read."""
    suffix = Path(name).suffix.lower()
    return next((advice for suffixes, advice in ADVICE.items() if suffix in suffixes), None)


def _identity(path: Path) -> str:
    return os.path.normcase(os.path.realpath(path))


def _entries_once(folder: Path, visited: set[str]) -> list[os.DirEntry[str]]:
    if (identity := _identity(folder)) in visited:
        return []
    visited.add(identity)
    with os.scandir(folder) as entries:
        return sorted(entries, key=lambda entry: entry.name)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False


def _is_recording(entry: os.DirEntry[str]) -> bool:
    """Raises, with the reason, for what could be one but cannot be read."""
    suffix = os.path.splitext(entry.name)[1].lower()  # noqa: PTH122 (a Path each is slow)
    if entry.name.startswith("."):
        if suffix in READABLE and not _LEFTOVER.match(entry.name):
            raise InputError("a hidden file; rename it to have it searched")
        return False
    if suffix in NOT_SOUND:
        return False
    if entry.is_symlink() and not os.path.exists(entry):  # noqa: PTH110
        raise InputError("a link that leads nowhere")
    if not entry.is_file():
        raise InputError("a pipe or a device, not a file")
    if suffix in READABLE:
        return True
    with Path(entry).open("rb") as file:
        opening = file.read(OPENING_BYTES)
    advice = advice_for(entry.name)
    if _SOUND_OPENING.match(opening) and suffix != ".w4v":
        return True
    if advice or not _TEXT_OPENING.fullmatch(opening):
        raise InputError(advice or "not in a known audio format")
    return False
