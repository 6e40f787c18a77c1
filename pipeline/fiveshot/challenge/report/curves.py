"""Plots of threshold sweeps and of training."""

import math
from dataclasses import dataclass

import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure

# Nearer than this, in points of precision and recall, two thresholds' labels would collide.
LABEL_SPACING = 8
COLOURS = {"loss": "#8a94a0", "held_out_loss": "#5b3cc4"}


@dataclass(frozen=True)
class SweepPoint:
    threshold: float
    precision: float
    recall: float
    is_labelled: bool


def sweep_points(sweep: pd.DataFrame, used: float, best: float) -> list[SweepPoint]:
    """The curve's points, with a label wherever there is room: first the used and the best."""
    rows = sweep[["threshold", "precision", "recall"]].to_numpy().tolist()
    labelled: list[list[float]] = []
    for row in sorted(rows, key=lambda row: (row[0] != used, row[0] != best)):
        if all(math.dist(row[1:], other[1:]) > LABEL_SPACING for other in labelled):
            labelled.append(row)
    return [SweepPoint(row[0], row[1], row[2], row in labelled) for row in rows]


def precision_recall(sweeps: dict[str, pd.DataFrame]) -> Figure:
    """Several runs' curves in one figure, for a notebook."""
    figure = Figure(figsize=(7, 4.4), layout="constrained")
    axes, colours = figure.subplots(), colormaps["tab20"]
    for i, sweep in enumerate(sweeps.values()):
        axes.plot(sweep["recall"], sweep["precision"], ".-", c=colours(2 * i % 20 + i // 10 % 2))
    axes.set(xlim=(0, 100), ylim=(0, 100), xlabel="Recall (%)", ylabel="Precision (%)")
    axes.grid(alpha=0.3)
    names = [name.replace("$", r"\$") for name in sweeps]
    figure.legend(axes.lines, names, loc="outside right upper", frameon=False)
    return figure


def training(curves: dict[str, pd.DataFrame]) -> Figure:
    """The losses of the networks behind one system."""
    figure = Figure(figsize=(5, 4.2), layout="constrained")
    for position, (name, curve) in enumerate(curves.items(), 1):
        axes = figure.add_subplot(len(curves), 1, position)
        for column, label in (("loss", "training"), ("held_out_loss", "held out")):
            axes.plot(curve["step"], curve[column], ".-", label=label, color=COLOURS[column])
        axes.set_title(name, fontsize=10, loc="left", parse_math=False)
        axes.set(ylabel="Loss", xlabel="Step" if position == len(curves) else None)
        axes.spines[["top", "right"]].set_visible(False)
        if position == 1:
            axes.legend(frameon=False)
    return figure
