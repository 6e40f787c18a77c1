"""The hidden folder beside a result that keeps its search. All of it can be made again."""

import hashlib
import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

from fiveshot.core import tensor_file
from fiveshot.core.errors import InputError
from fiveshot.core.outputs import write_bytes, write_text
from fiveshot.survey.findings import Findings, Job
from fiveshot.survey.target_file import TargetFile

FORMAT_VERSION = 1
METADATA_KEY = "fiveshot findings"


def findings_key(job: Job, name: str, path: Path) -> str:
    """Changes with the file's size or time, which cost nothing to read for hours of audio."""
    status = path.stat()
    causes = job.digest, name, status.st_size, status.st_mtime_ns
    return hashlib.sha256(ascii(causes).encode()).hexdigest()[:32]


class Store:
    def __init__(self, result: Path) -> None:
        self.result = result.resolve() if result.is_dir() else result.parent.resolve() / result.name
        self.folder = self.result.with_name(f".{self.result.name}.search")
        self._manifest = self.folder / "search.json"

    def recall(self, key: str) -> Findings | None:
        try:
            path = self._findings_path(key)
            description, tensors = tensor_file.read(path, METADATA_KEY, "search", FORMAT_VERSION)
        except InputError:
            return None
        return Findings(description["facts"], tensors)

    def keep(self, key: str, findings: Findings) -> None:
        description = {"format_version": FORMAT_VERSION, "facts": findings.facts}
        content = tensor_file.encode(METADATA_KEY, description, findings.candidates)
        write_bytes(self._findings_path(key), content)

    def finish(self, target: TargetFile, manifest: dict[str, Any], keys: Collection[str]) -> None:
        """Make this the folder's search, and drop the findings of any before it."""
        content = target.encode()
        name = f"{hashlib.sha256(content).hexdigest()[:32]}.fiveshot"
        write_bytes(self.folder / name, content)
        manifest = manifest | {"format_version": FORMAT_VERSION, "target": name}
        write_text(self._manifest, json.dumps(manifest))
        current = {self._manifest, self.folder / name, *map(self._findings_path, keys)}
        for pattern in ("*.findings", "*.fiveshot"):
            for path in set(self.folder.glob(pattern)) - current:
                path.unlink()

    def finished(self) -> tuple[TargetFile, dict[str, Any]]:
        try:
            manifest = json.loads(self._manifest.read_bytes())
            if manifest["format_version"] == FORMAT_VERSION:
                return TargetFile.load(self.folder / manifest["target"]), manifest
        except (OSError, ValueError, KeyError, TypeError):
            pass
        raise self.missing()

    @property
    def has_search(self) -> bool:
        return self._manifest.is_file()

    def missing(self) -> InputError:
        return InputError(
            f"{self.result}: its search is missing from {self.folder.name}; run the `fiveshot"
            " detect` command that made it again, which loses no verdicts"
        )

    def _findings_path(self, key: str) -> Path:
        return self.folder / f"{key}.findings"
