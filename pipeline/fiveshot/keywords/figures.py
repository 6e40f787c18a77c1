"""Figures 3, 4 and 5 and Table 1 of the paper, each beside a table of its numbers."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from fiveshot.core.outputs import replacing, write_text
from fiveshot.keywords.protocol import ALL, NEGATIVE_COUNTS, summarise


def _save(folder: Path, name: str, table: pd.DataFrame, figure: Figure | None = None) -> None:
    write_text(folder / f"{name}.csv", table.to_csv(index=False, float_format="%.2f"))
    if figure:
        with replacing(folder / f"{name}.png") as partial:
            figure.savefig(partial, dpi=130)


def _figure_3(folder: Path, scores: pd.DataFrame) -> None:
    table = summarise(
        scores.query(f"n == {ALL} and x == 0 and p in (1, 5)"), ["p", "method", "training"]
    )
    figure = Figure(figsize=(11, 4), layout="constrained")
    for axes, (p, rows) in zip(figure.subplots(1, 2, sharey=True), table.groupby("p"), strict=True):
        bars = rows.pivot_table("mean", "training", "method")
        bars = bars.loc[sorted(bars.index, key=lambda name: (len(name), name))]
        bars.plot.bar(ax=axes, rot=30, legend=False)
        axes.set(title=f"p = {p}", ylabel="AUPRC (%)", xlabel="(C, K)")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right upper")
    _save(folder, "figure_3", table, figure)


def _figure_4(folder: Path, scores: pd.DataFrame) -> None:
    table = summarise(scores.query("p == 5 and x == 0"), ["n"])
    table = table.set_index("n").loc[list(NEGATIVE_COUNTS)].rename({ALL: "all"}).reset_index()
    figure = Figure(figsize=(5.5, 3.5), layout="constrained")
    axes = figure.subplots()
    axes.errorbar(table["n"].astype(str), table["mean"], table["std"], marker="o", capsize=3)
    axes.set(xlabel="Negative examples, n", ylabel="AUPRC (%)")
    _save(folder, "figure_4", table, figure)


def _figure_5(folder: Path, scores: pd.DataFrame, tolerance: float) -> None:
    scores = scores.query(f"n == {ALL}")
    panels = {
        "All keywords": scores,
        f"Keywords of 0.5 ± {tolerance:g} s": scores[(scores["seconds"] - 0.5).abs() <= tolerance],
    }
    figure, tables = Figure(figsize=(5.5, 6), layout="constrained"), []
    for axes, (title, rows) in zip(figure.subplots(2, sharex=True), panels.items(), strict=True):
        tables.append(summarise(rows, ["x", "p"]).assign(keywords=title))
        for x, line in tables[-1].groupby("x"):
            axes.plot(line["p"], line["mean"], marker="o", label=f"x = {x}")
        count = len(rows.drop_duplicates(["recording", "keyword"]))
        axes.set(title=f"{title} ({count})", ylabel="AUPRC (%)", xticks=range(1, 6))
    figure.axes[0].legend()
    figure.axes[1].set_xlabel("Positive examples, p")
    _save(folder, "figure_5", pd.concat(tables), figure)


def write_figures(
    folder: Path, scores: pd.DataFrame, featured: str, tolerance: float
) -> pd.DataFrame:
    """All four, from every run's keyword scores. Returns Table 1."""
    in_language = scores[scores["role"] == "test"]
    _figure_3(folder, in_language)
    _figure_4(folder, in_language[in_language["run"] == featured])
    _figure_5(folder, in_language[in_language["run"] == featured], tolerance)
    best = scores[scores["run"] == featured].query(f"p == 5 and n == {ALL} and x == 0")
    table = summarise(best, ["corpus"])
    _save(folder, "table_1", table)
    return table
