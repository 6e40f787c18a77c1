"""Checks a submission zip: its names, each meta.yaml, and each prediction table."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from fiveshot.challenge.data.layout import is_visible
from fiveshot.challenge.submission.check_table import Extent, Problem, check_table
from fiveshot.challenge.submission.meta import LONGEST_ABBREVIATION, MOST_SYSTEMS, is_placeholder
from fiveshot.core.errors import InputError
from fiveshot.tables.cells import LARGEST_TABLE_BYTES

_STEM = r"[^_/]+_[^_/]+_task5"
# The top folder is absent from the 2022 example, and present in real entries.
_REPORT = re.compile(rf"(?:task5/)?({_STEM})\.technical_report\.pdf")
_SYSTEM_FILE = re.compile(
    rf"(?:task5/)?(({_STEM})_[1-{MOST_SYSTEMS}])/\1\.(output\.csv|meta\.yaml)"
)
REQUIRED_KEYS = (
    *(f"submission.{key}" for key in ("label", "name", "abbreviation", "authors")),
    "system.description",
    "system.complexity",
    "results.validation_set.overall",
)


def check_package(path: Path, known: dict[str, Extent] | None) -> Iterator[Problem]:
    try:
        with zipfile.ZipFile(path) as package:
            yield from _check_members(path, package, known)
    except (zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: not a whole zip file ({error})") from None


def _check_members(
    path: Path, package: zipfile.ZipFile, known: dict[str, Extent] | None
) -> Iterator[Problem]:
    stems, has_report = set(), False
    systems: dict[str, set[str]] = {}
    for member in package.infolist():
        name, inner = member.filename, path / member.filename.lstrip("/")
        if member.is_dir() or not all(is_visible(Path(part)) for part in Path(name).parts):
            continue
        if member.file_size > LARGEST_TABLE_BYTES:
            yield Problem(f"{inner}: larger than {LARGEST_TABLE_BYTES // 10**6} MB")
        elif report := _REPORT.fullmatch(name):
            stems.add(report[1])
            has_report = True
            if not package.read(member).startswith(b"%PDF"):
                yield Problem(f"{inner}: not a PDF")
        elif file := _SYSTEM_FILE.fullmatch(name):
            stems.add(file[2])
            systems.setdefault(file[1], set()).add(file[3])
            text = package.read(member).decode("utf-8-sig", errors="replace")
            try:
                is_meta = file[3] == "meta.yaml"
                yield from (
                    _check_meta(inner, text, file[1])
                    if is_meta
                    else check_table(inner, text, known)
                )
            except InputError as error:
                yield Problem(str(error))
        else:
            yield Problem(f"{inner}: not a name that the challenge expects")
    if not has_report:
        yield Problem(f"{path}: no <Surname>_<Institute>_task5.technical_report.pdf")
    if not systems:
        yield Problem(f"{path}: no system folder <Surname>_<Institute>_task5_1")
    if len(stems) > 1:
        yield Problem(f"{path}: the names disagree: {', '.join(sorted(stems))}")
    for label, kinds in systems.items():
        for missing in {"output.csv", "meta.yaml"} - kinds:
            yield Problem(f"{path}: no {label}.{missing}")


def _check_meta(path: Path, text: str, label: str) -> Iterator[Problem]:
    try:
        meta = YAML(typ="safe").load(text)
    except YAMLError as error:
        raise InputError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from None
    if missing := [key for key in REQUIRED_KEYS if _lookup(meta, key) is None]:
        raise InputError(f"{path}: no {', '.join(missing)}")
    submission = meta["submission"]
    if submission["label"] != label:
        yield Problem(f"{path}: its label is {submission['label']!r}, not {label}")
    if len(str(submission["abbreviation"])) > LONGEST_ABBREVIATION:
        yield Problem(f"{path}: the abbreviation is over {LONGEST_ABBREVIATION} characters")
    authors = submission["authors"] if isinstance(submission["authors"], list) else []
    if sum(_lookup(author, "corresponding") is True for author in authors) != 1:
        yield Problem(f"{path}: exactly one author must be the corresponding one")
    if any(is_placeholder(str(_lookup(a, "lastname")), str(_lookup(a, "email"))) for a in authors):
        yield Problem(f"{path}: an author is a placeholder")


def _lookup(values: Any, dotted: str) -> Any:
    for key in dotted.split("."):
        values = values.get(key) if isinstance(values, dict) else None
    return values
