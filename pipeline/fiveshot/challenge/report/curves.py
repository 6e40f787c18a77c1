"""Plots of threshold sweeps and of training."""

import math

import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure

COLUMNS = 3


def plain(text: str) -> str:
    """Text that matplotlib shows as it is."""
    return text.replace("$", r"\$")


def precision_recall(sweeps: dict[str, pd.DataFrame]) -> Figure:
    figure = Figure(figsize=(7, 4.4), layout="constrained")
    axes, colours = figure.subplots(), colormaps["tab20"]
    lines = [
        axes.plot(
            sweep["recall"], sweep["precision"], ".-", color=colours(2 * i % 20 + i // 10 % 2)
        )[0]
        for i, sweep in enumerate(sweeps.values())
    ]
    axes.set(xlim=(0, 100), ylim=(0, 100), xlabel="Recall (%)", ylabel="Precision (%)")
    axes.grid(alpha=0.3)
    figure.legend(lines, [plain(name) for name in sweeps], loc="outside right upper", frameon=False)
    return figure


def training(curves: dict[str, pd.DataFrame]) -> Figure:
    rows = max(1, math.ceil(len(curves) / COLUMNS))
    figure = Figure(figsize=(7.5, 1.7 * rows + 0.4), layout="constrained")
    for position, (name, curve) in enumerate(curves.items(), 1):
        axes = figure.add_subplot(rows, COLUMNS, position)
        for column, label in (("loss", "training loss"), ("held_out_loss", "held-out loss")):
            axes.plot(curve["step"], curve[column], ".-", label=label if position == 1 else None)
        axes.set_title(plain(name), fontsize=9)
        axes.tick_params(labelsize=7)
    if curves:
        figure.legend(loc="outside lower center", ncols=2, frameon=False, title="by step")
    return figure
