"""A training curve as it grows: a line on the screen and a row in a table for each round."""

import sys
from pathlib import Path

import pandas as pd

from fiveshot.core.outputs import write_text


def write_curve(path: Path, curve: pd.DataFrame) -> None:
    write_text(path, curve.to_csv(index=False, float_format="%.5g"))


def show_round(curve: list[dict[str, float]], steps: int, path: Path | None) -> None:
    latest = curve[-1]
    shown = ("loss", "held_out_loss", "held_out_accuracy")
    figures = [f"{name.replace('_', ' ')} {latest[name]:.3f}" for name in shown if name in latest]
    if 0 < latest["step"] < steps:
        figures.append(f"{duration(latest['seconds'] * (steps / latest['step'] - 1))} to go")
    print(f"  step {latest['step']:.0f} of {steps}: {', '.join(figures)}", file=sys.stderr)
    if path:
        write_curve(path, pd.DataFrame(curve))


def duration(seconds: float) -> str:
    """In the largest unit of which there are at least two."""
    for unit, size in (("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} s"
