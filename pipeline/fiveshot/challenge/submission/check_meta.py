"""Checks one system's meta.yaml."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import ConstructorError, SafeConstructor
from ruamel.yaml.error import YAMLError

from fiveshot.challenge.submission.check_table import Problem, decoded
from fiveshot.challenge.submission.meta import LONGEST_ABBREVIATION, is_placeholder
from fiveshot.core.errors import InputError

REQUIRED_KEYS = (
    *(f"submission.{key}" for key in ("label", "name", "abbreviation", "authors")),
    "system.description",
    "system.complexity",
    "results.validation_set.overall",
)


class _PlacedErrors(SafeConstructor):
    """A value that only looks right, such as the date 2024-02-30, fails with its line."""

    def construct_object(self, node: Any, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except (ValueError, LookupError, OverflowError) as error:
            problem = f"{str(node.value)[:40]} cannot be read ({error})"
            raise ConstructorError(problem=problem, problem_mark=node.start_mark) from None


def check_meta(path: Path, content: bytes, label: str) -> Iterator[Problem]:
    meta = _parsed(path, decoded(path, content))
    if missing := [key for key in REQUIRED_KEYS if _lookup(meta, key) is None]:
        raise InputError(f"{path}: no {', '.join(missing)}")
    submission = meta["submission"]
    if _text(submission, "label") != label:
        yield Problem(f"{path}: its label is {_text(submission, 'label')!r}, not {label}")
    if not 0 < len(_text(submission, "abbreviation")) <= LONGEST_ABBREVIATION:
        yield Problem(f"{path}: the abbreviation must be 1 to {LONGEST_ABBREVIATION} characters")
    authors = submission["authors"] if isinstance(submission["authors"], list) else []
    if sum(_lookup(author, "corresponding") is True for author in authors) != 1:
        yield Problem(f"{path}: exactly one author must be the corresponding one")
    if any(is_placeholder(_text(a, "lastname"), _text(a, "email")) for a in authors):
        yield Problem(f"{path}: an author is a placeholder")


def _parsed(path: Path, text: str) -> Any:
    parser = YAML(typ="safe", pure=True)
    parser.Constructor = _PlacedErrors
    try:
        return parser.load(text)
    except (YAMLError, TypeError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        cause = getattr(error, "problem", None) or str(error)
        raise InputError(f"{place}: not valid YAML: {' '.join(cause.split())}") from None


def _text(values: Any, key: str) -> str:
    value = _lookup(values, key)
    return "" if isinstance(value, list | dict | None) else str(value)


def _lookup(values: Any, dotted: str) -> Any:
    for key in dotted.split("."):
        values = values.get(key) if isinstance(values, dict) else None
    return values
