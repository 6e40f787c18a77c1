"""What made an output: the commit, the settings, the data and the libraries."""

import hashlib
import subprocess
import sys
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

LIBRARIES = ("torch", "pytorch-lightning", "numpy", "scipy", "librosa", "soundfile", "soxr")
PACKAGE = Path(__file__).parents[1]


def stamp(params: object, data: dict[str, str]) -> dict[str, Any]:
    """`data` has the hash of each set that was read."""
    libraries = {name: version(name) for name in LIBRARIES}
    return {"commit": _commit(), "params": params, "data": data, "libraries": libraries}


def _commit() -> str | None:
    def git(*arguments: str) -> str:
        result = subprocess.run(["git", *arguments], capture_output=True, text=True, cwd=PACKAGE)
        return result.stdout.strip() if result.returncode == 0 else ""

    commit, is_edited = git("rev-parse", "HEAD"), git("status", "--porcelain", "--", "..")
    return commit + ("+edits" if is_edited else "") if commit else None


def hash_files(files: Iterable[tuple[str, Path]]) -> str:
    """One SHA-256 over names and contents."""
    digest = hashlib.sha256()
    for name, path in files:
        with path.open("rb") as file:
            digest.update(name.encode() + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def hash_loaded_code() -> str:
    """Covers every file of the project that this process has imported."""
    paths = {Path(getattr(module, "__file__", None) or "") for module in list(sys.modules.values())}
    ours = sorted(path for path in paths if path.is_relative_to(PACKAGE.parent))
    return hash_files((path.name, path) for path in ours)
