"""Downloads the DCASE Task 5 data (CC BY 4.0) and unpacks it as three sets."""

import shutil
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import pooch

from fiveshot.challenge.data.layout import AUDIO_SUFFIXES, SET_FOLDERS, find_set, is_visible
from fiveshot.core.errors import InputError
from fiveshot.core.progress import progress

ZENODO = "https://zenodo.org"


@dataclass(frozen=True)
class Archive:
    record: int
    name: str
    md5: str | None = None
    """Where none is known, the archive's own CRCs are the only check."""


_DEVELOPMENT_2022 = Archive(6482837, "Development_Set.zip", "cf4d3540c6c78ac2b3df2026c4f1f7ea")
_DEVELOPMENT_2024 = Archive(10829604, "Development_Set.zip")
_EVALUATION_2022 = Archive(6517414, "Evaluation_set_5shots.zip", "5212c0e133874bba1ee25c81ced0de99")
_EVALUATION_2023 = tuple(
    Archive(7879692, f"{name}.zip") for name in ("eval_1", "eval_2", "eval_3", "Annotations_only")
)
RELEASES = {
    "dcase2022": (_DEVELOPMENT_2022, _EVALUATION_2022),
    "dcase2023": (_DEVELOPMENT_2022, *_EVALUATION_2023),
    "dcase2024": (_DEVELOPMENT_2024, *_EVALUATION_2023),
}


def download(archives: tuple[Archive, ...], folder: Path, host: str = ZENODO) -> None:
    """Make `folder` hold the three sets. Sets or archives that are already there are used."""
    missing = [name for split, name in SET_FOLDERS.items() if not find_set(folder, split)]
    if SET_FOLDERS["validation"] not in missing:
        return
    unpacking = folder / ".unpacking"
    shutil.rmtree(unpacking, ignore_errors=True)
    for archive in archives:
        _unpack(_fetch(archive, folder, host), unpacking)
    _pair_tables(unpacking / SET_FOLDERS["evaluation"])
    # Validation goes last, since its presence says that the work is done.
    for name in sorted(missing):
        if (unpacking / name).is_dir():
            (unpacking / name).rename(folder / name)
    shutil.rmtree(unpacking, ignore_errors=True)


def _fetch(archive: Archive, folder: Path, host: str) -> Path:
    path = folder / archive.name
    url = f"{host}/record/{archive.record}/files/{archive.name}?download=1"
    pooch.get_logger().setLevel("WARNING")
    try:
        checksum = archive.md5 and f"md5:{archive.md5}"
        pooch.retrieve(url, checksum, archive.name, folder, progressbar=True)
    except ValueError:
        raise InputError(f"{url}: the download's MD5 is not {archive.md5}; try again") from None
    except OSError as error:
        raise InputError(f"{url}: {error}; you can also download it to {path}") from None
    return path


def _unpack(path: Path, folder: Path) -> None:
    """Each recording and table goes to <SET>/<SUBSET>/, whatever the archive's top folders are."""
    sets = {name.casefold(): name for name in SET_FOLDERS.values()}
    try:
        with (
            zipfile.ZipFile(path) as archive,
            progress(path.name, len(archive.filelist)) as advance,
        ):
            for member in archive.infolist():
                advance(1)
                parts = PurePosixPath(member.filename.replace("\\", "/")).parts
                is_data = Path(parts[-1]).suffix.lower() in (".csv", *AUDIO_SUFFIXES)
                if len(parts) < 2 or not is_data or not all(is_visible(Path(p)) for p in parts):
                    continue
                named = [sets[part.casefold()] for part in parts if part.casefold() in sets]
                subset = folder / (named or [SET_FOLDERS["evaluation"]])[0] / parts[-2].strip("/")
                subset.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as source, (subset / parts[-1]).open("wb") as target:
                    shutil.copyfileobj(source, target)
    except (zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: damaged ({error}); delete it to download it again") from None


def _pair_tables(folder: Path) -> None:
    """Tables that came in an archive of their own go beside their audio."""
    audio = {p.stem: p for p in folder.glob("*/*") if p.suffix.lower() in AUDIO_SUFFIXES}
    for table in list(folder.glob("*/*.csv")):
        if table.stem in audio and not table.with_suffix(audio[table.stem].suffix).exists():
            table.replace(audio[table.stem].with_suffix(".csv"))
