"""Mark five examples of a sound, get every other occurrence."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fiveshot.core.errors import InputError
    from fiveshot.detector import Detector
    from fiveshot.review.review import Review
    from fiveshot.survey.evaluation.evaluate import evaluate
    from fiveshot.survey.target_file import TargetFile

# Read when torch loads. Its threads otherwise spin as they wait, and beside another job each then
# keeps the one that it waits for from running.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

__all__ = ["Detector", "InputError", "Review", "TargetFile", "evaluate"]
_HOMES = {
    "Detector": "fiveshot.detector",
    "InputError": "fiveshot.core.errors",
    "Review": "fiveshot.review.review",
    "TargetFile": "fiveshot.survey.target_file",
    "evaluate": "fiveshot.survey.evaluation.evaluate",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that a stage or a command loads only what it needs.
    if name not in _HOMES:
        raise AttributeError(f"module 'fiveshot' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
