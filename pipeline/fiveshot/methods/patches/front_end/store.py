"""The feature store: one HDF5 file per training recording, with its spectrogram and settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import h5py

from fiveshot.audio.file import AudioFile
from fiveshot.audio.samples import Audio
from fiveshot.core.errors import InputError
from fiveshot.core.outputs import replacing
from fiveshot.methods.patches.front_end.mel import MelSettings, frame_count, spectrogram_blocks

FORMAT_VERSION = 1


def write_spectrogram(path: Path, audio: Audio, settings: MelSettings) -> None:
    with replacing(path) as partial, partial.open("w+b") as file, h5py.File(file, "w") as store:
        store.attrs.update(format_version=FORMAT_VERSION, settings=settings.model_dump_json())
        shape = (frame_count(audio, settings), settings.bands)
        spectrogram, written = store.create_dataset("spectrogram", shape, "f4"), 0
        for block in spectrogram_blocks(audio, settings):
            spectrogram[written : written + len(block)] = block
            written += len(block)


def write_store(paths: tuple[Path, Path], settings: MelSettings) -> None:
    """Store the spectrogram of the audio file at the first path under the second."""
    with AudioFile(paths[0]) as audio:
        write_spectrogram(paths[1], audio, settings)


@contextmanager
def read_store(path: Path) -> Iterator[tuple[h5py.Dataset, MelSettings]]:
    """The spectrogram (frames, bands), to be read by slicing, and its settings."""
    with h5py.File(path) as store:
        if store.attrs["format_version"] > FORMAT_VERSION:
            raise InputError(f"{path}: written by a newer fiveshot; upgrade to read it")
        yield store["spectrogram"], MelSettings.model_validate_json(store.attrs["settings"])
