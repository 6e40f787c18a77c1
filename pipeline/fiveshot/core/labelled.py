"""Fully annotated recordings, as training takes them."""

from dataclasses import dataclass

from fiveshot.core.arrays import Intervals
from fiveshot.core.recording import SetMember


@dataclass(frozen=True)
class ClassEvents:
    positives: Intervals
    unknown: Intervals


@dataclass(frozen=True)
class LabelledRecording(SetMember):
    """Its audio is whole, and every event starts inside it."""

    classes: dict[str, ClassEvents]
