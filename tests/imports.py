"""Finds the project files that a script imports, directly or not, even inside functions."""

import ast
from pathlib import Path

ROOT = Path(__file__).parents[1]
PIPELINE = ROOT / "pipeline"


def module_files(name):
    parts = name.split(".")
    for depth in range(1, len(parts) + 1):
        base = PIPELINE.joinpath(*parts[:depth])
        yield from (p for p in (base / "__init__.py", base.with_suffix(".py")) if p.is_file())


def imported_names(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def import_closure(script):
    """Paths from the root. `__init__.py` files import nothing eagerly, so they are left out."""
    found, waiting = set(), [script]
    while waiting:
        path = waiting.pop()
        if path not in found and path.name != "__init__.py":
            found.add(path)
            waiting += [file for name in imported_names(path) for file in module_files(name)]
    return sorted(path.relative_to(ROOT).as_posix() for path in found)
