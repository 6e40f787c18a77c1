"""Finds the project's files that a script imports, directly or not, even inside functions."""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path

PIPELINE = Path(__file__).parents[1]


def import_closure(*scripts: Path) -> set[Path]:
    """With the scripts. `__init__.py` files import nothing eagerly, so they are left out."""
    found, waiting = set(), list(scripts)
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            waiting += _imported_files(path)
    return found


def module_file(name: str) -> Path:
    return PIPELINE.joinpath(*name.split(".")).with_suffix(".py")


@cache
def _imported_files(path: Path) -> list[Path]:
    return [file for name in _imported_names(path) if (file := module_file(name)).is_file()]


def _imported_names(path: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(path.read_bytes(), path)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = path.relative_to(PIPELINE).parts[: -node.level] if node.level else ()
            module = ".".join(filter(None, [*above, node.module]))
            yield module
            yield from (f"{module}.{alias.name}" for alias in node.names if alias.name != "*")
