"""A project's predictions as they are now, or as a DVC experiment or a git revision has them."""

import json
import tempfile
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from fiveshot.challenge.scoring.measure import Report, score
from fiveshot.core.errors import InputError

WORKSPACE = "workspace"
VALIDATION_SET = Path("data/raw/validation")


class Revision:
    """`name` is `workspace`, an experiment's name, or anything that git can resolve."""

    def __init__(self, name: str, project: Path = Path()) -> None:
        self.name, self._project = name, project

    @cached_property
    def systems(self) -> list[str]:
        if self.name == WORKSPACE:
            tables = self._project.glob("submissions/*/validation.csv")
            return sorted(table.parent.name for table in tables)
        # A stage that has never run is listed too, but without a hash.
        listed = self._files.glob("submissions/*/validation.csv", detail=True)
        return sorted(path.split("/")[-2] for path, details in listed.items() if "md5" in details)

    def read(self, path: str) -> bytes:
        """`path` is from the project's root, such as `results/sweeps/dfsl.csv`."""
        if self.name == WORKSPACE:
            return (self._project / path).read_bytes()
        files = self._files
        from dvc.exceptions import DvcException

        try:
            return bytes(files.read_bytes(path))
        except (OSError, DvcException):
            raise InputError(
                f"{self.name}: its {path} is not in DVC's cache; get it with"
                " `dvc fetch --all-commits` or `dvc exp pull`"
            ) from None

    def predictions(self, system: str) -> bytes:
        if system not in self.systems:
            has = ", ".join(self.systems) or "none; was its dvc.lock committed after a run?"
            raise InputError(f"{self.name}: no predictions of {system!r}; it has {has}")
        return self.read(f"submissions/{system}/validation.csv")

    def score(self, system: str, reference: Path | None = None) -> Report:
        """By default on the project's validation set, which must be the one that it searched."""
        content = self.predictions(system)
        if not reference:
            self._check_data(system)
        reference = reference or self._project / VALIDATION_SET
        if self.name == WORKSPACE:
            return score(self._project / "submissions" / system / "validation.csv", reference)
        with tempfile.TemporaryDirectory() as folder:
            (table := Path(folder, f"{system}.csv")).write_bytes(content)
            try:
                return score(table, reference)
            except InputError as error:
                raise InputError(str(error).replace(f"{folder}/", f"{self.name}:")) from None

    def _check_data(self, system: str) -> None:
        try:
            record = json.loads(self.read(f"submissions/{system}/provenance.json"))
            summary = json.loads((self._project / "data/summary/validation.json").read_bytes())
        except FileNotFoundError:
            return
        if record["predictions"]["data"]["validation"] != summary["sha256"]:
            raise InputError(
                f"{self.name}:{system} was run on another validation set than the workspace's;"
                " name the set to score it on with --reference"
            )

    @cached_property
    def _files(self) -> Any:
        unknown = InputError(f"{self.name}: no such file, system, experiment or git revision")
        try:
            from dvc.api import DVCFileSystem
            from dvc.exceptions import DvcException
        except ImportError:
            raise InputError(f"{unknown}; experiments need fiveshot's [pipeline] extra") from None
        try:
            files = DVCFileSystem(str(self._project.absolute()), rev=self.name)
            # The repository is opened, and the name resolved, on first use.
            _ = files.repo
        except DvcException:
            raise unknown from None
        return files


def comparisons(
    names: Sequence[str], system: str | None = None, reference: Path | None = None
) -> list[list[tuple[str, Report]]]:
    """Reports to set side by side, each with its heading.

    A name is a CSV, a system, `REVISION:SYSTEM`, or a revision. A bare revision stands for
    `system`, else for a system among the names, else in turn for each that the revisions differ in.
    """
    workspace, fixed, revisions, named = Revision(WORKSPACE), {}, {}, []
    for name in names:
        revision, _, its_system = name.rpartition(":")
        if Path(name).is_file() or Path(name).suffix.lower() == ".csv":
            fixed[name] = score(Path(name), reference or VALIDATION_SET)
        elif revision or name in workspace.systems:
            fixed[name] = Revision(revision or WORKSPACE).score(its_system, reference)
            named.append(its_system)
        else:
            revisions[name] = Revision(name)
    if not revisions:
        if system:
            raise InputError(
                f"--system {system} is for experiments or revisions, and none is named"
            )
        return [[(name, fixed[name]) for name in names]]

    def column(name: str, system: str) -> tuple[str, Report]:
        if name in fixed:
            return name, fixed[name]
        return f"{name}:{system}", revisions[name].score(system, reference)

    systems = [system] if system else list(dict.fromkeys(named)) or _changed([*revisions.values()])
    return [[column(name, each) for name in names] for each in systems]


def _changed(revisions: list[Revision]) -> list[str]:
    shared = [s for s in revisions[0].systems if all(s in r.systems for r in revisions)]
    if not shared:
        names = ", ".join(revision.name for revision in revisions)
        raise InputError(f"{names}: no system has predictions in each; is dvc.lock committed?")
    return [s for s in shared if len({r.predictions(s) for r in revisions}) > 1] or shared
