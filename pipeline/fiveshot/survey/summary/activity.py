"""The activity figure: calls per hour by time of day and by night, above the effort."""

import io
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, DayLocator, date2num
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from fiveshot.core.arrays import Floats
from fiveshot.survey.summary.colours import SAFE_COLOURS
from fiveshot.survey.summary.effort import totals
from fiveshot.tables.names import legible

# Two columns of a journal's page.
WIDTH_INCHES = 7.1
ROW_INCHES = 1.55
DOTS_PER_INCH = 300
MOST_PIXELS_HIGH = 8000
MARKERS = "os^Dv>"
UNSEARCHED_COLOUR = "#ececec"
EFFORT_COLOUR = "#999999"
RATE_TITLE = "Calls per hour"
STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "text.parse_math": False,
    # Journals ask for text that stays text.
    "pdf.fonttype": 42,
}


def activity_pictures(pieces: pd.DataFrame, labels: Sequence[str], clock: str) -> dict[str, bytes]:
    """By format. `clock` names the time zone, if there is one."""
    with matplotlib.rc_context(STYLE):
        figure, png, pdf = draw_activity(pieces, labels, clock), io.BytesIO(), io.BytesIO()
        dots = min(DOTS_PER_INCH, MOST_PIXELS_HIGH / figure.get_figheight())
        figure.savefig(png, format="png", dpi=dots)
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return {"png": png.getvalue(), "pdf": pdf.getvalue()}


def draw_activity(pieces: pd.DataFrame, labels: Sequence[str], clock: str = "") -> Figure:
    searched = pieces[pieces["Hours"] > 0]
    dated = searched[searched["Night"].notna()]
    if dated.empty:
        return _draw_sites(pieces, labels)
    figure = Figure((WIDTH_INCHES, 1.6 + ROW_INCHES * len(labels)), layout="constrained")
    ratios = [1.0] * len(labels) + [0.45]
    grid = figure.subplots(len(labels) + 1, 2, sharex="col", height_ratios=ratios)
    # The axis starts at noon, which keeps a night whole, unless only days were recorded.
    hours = dated["Hour"].to_numpy(int)
    first_hour = 0 if 12 in hours and 0 not in hours else 12
    dated = dated.assign(
        Hour=(hours - first_hour) % 24 + first_hour + 0.5,
        Night=date2num(dated["Night"].to_numpy("datetime64[D]")),
    )
    steps = {
        "Hour": np.arange(24) + first_hour + 0.5,
        "Night": np.arange(dated["Night"].min(), dated["Night"].max() + 1),
    }
    styles = _site_styles(sorted(set(dated["Site"])))
    for column, (by, positions) in zip(grid.T, steps.items(), strict=True):
        for axes, label in zip(column, labels, strict=False):
            _draw_rates(axes, dated[dated["Label"] == label], by, positions, styles)
        _draw_effort(column[-1], dated, by, positions)
    for axes, label in zip(grid[:, 0], labels, strict=False):
        axes.set(title=legible(label), ylabel=RATE_TITLE)
    _mark_hours(grid[-1, 0], first_hour, clock)
    _mark_nights(grid[-1, 1], len(steps["Night"]))
    figure.align_ylabels()
    _add_legend(figure, styles)
    return figure


def _site_styles(sites: Sequence[str]) -> dict[str, dict[str, Any]]:
    """Empty if there are too many to tell apart."""
    if len(sites) > len(SAFE_COLOURS):
        return {}
    looks = zip(sites, SAFE_COLOURS, MARKERS, strict=False)
    return {site: _style(colour, marker) for site, colour, marker in looks}


def _style(colour: str, marker: str = "o") -> dict[str, Any]:
    # Hollow, so that sites with the same rate do not hide each other.
    return {"color": colour, "marker": marker, "markersize": 3.5, "fillstyle": "none", "lw": 1}


_ANY_SITE: dict[str, Any] = {"color": "#9ecae1", "marker": ".", "markersize": 2, "lw": 0.5}
_ALL_SITES = _style("black")


def _draw_rates(
    axes: Axes, pieces: pd.DataFrame, by: str, positions: Floats, styles: dict[str, dict[str, Any]]
) -> None:
    def rates(part: pd.DataFrame) -> Floats:
        # A line breaks where nothing was searched.
        return totals(part, [by]).set_index(by)["CallsPerHour"].reindex(positions).to_numpy(float)

    for site, part in pieces.groupby("Site"):
        axes.plot(positions, rates(part), clip_on=False, **styles.get(str(site), _ANY_SITE))
    overall = rates(pieces)
    if not styles:
        axes.plot(positions, overall, clip_on=False, **_ALL_SITES)
    changes = np.flatnonzero(np.diff(np.r_[0, np.isnan(overall), 0])).reshape(-1, 2)
    for first, last in changes + positions[0] - 0.5:
        axes.axvspan(first, last, color=UNSEARCHED_COLOUR, linewidth=0, zorder=0)
    axes.set(xlim=(positions[0] - 0.5, positions[-1] + 0.5), ylim=(0, _top(axes)))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))


def _top(axes: Axes) -> float:
    return 1.08 * axes.dataLim.y1 if axes.dataLim.y1 > 0 else 1


def _draw_effort(axes: Axes, pieces: pd.DataFrame, by: str, positions: Floats) -> None:
    """The time that was searched for any label."""
    each_label = pieces.groupby([by, "Audiofilename", "Label"])["Hours"].sum()
    hours = each_label.groupby([by, "Audiofilename"]).max().groupby(by)
    edges = np.r_[positions - 0.5, positions[-1] + 0.5]
    heights = hours.sum().reindex(positions, fill_value=0).to_numpy()
    axes.stairs(heights, edges, fill=True, color=EFFORT_COLOUR, linewidth=0)


def _mark_hours(axes: Axes, first_hour: int, clock: str) -> None:
    ticks = range(first_hour, first_hour + 25, 4)
    axes.set_xticks(ticks, [f"{hour % 24:02}:00" for hour in ticks])
    axes.set(xlabel=f"Time of day{clock and f' ({clock})'}", ylabel="Effort (h)")


def _mark_nights(axes: Axes, nights: int) -> None:
    # Left to itself, the locator would mark the hours of a short survey.
    locator = DayLocator() if nights <= 7 else AutoDateLocator(minticks=3, maxticks=8)
    formatter = ConciseDateFormatter(locator, formats=["%Y", "%b", "%d %b", "", "", ""])
    formatter.zero_formats = ["%Y", "%Y", "%d %b", "%d %b", "%d %b", "%d %b"]
    formatter.offset_formats = ["", "%Y", "%Y", "%Y", "%Y", "%Y"]
    axes.xaxis.set(major_locator=locator, major_formatter=formatter)
    axes.set_xlabel("Night beginning")


def _add_legend(figure: Figure, styles: dict[str, dict[str, Any]]) -> None:
    named = styles or {"Each site": _ANY_SITE, "All sites": _ALL_SITES}
    handles = [*(Line2D([], [], **style) for style in named.values()), Patch(fc=UNSEARCHED_COLOUR)]
    names = [*map(legible, named), "Not searched"]
    columns = max(1, 100 // (8 + max(map(len, names))))
    figure.legend(handles, names, loc="outside upper center", ncols=columns)


def _draw_sites(pieces: pd.DataFrame, labels: Sequence[str]) -> Figure:
    """With no dates, sites are all that can be compared."""
    table = totals(pieces, ["Label", "Site"])
    height = (0.8 + 0.2 * table["Site"].nunique()) * len(labels) + 0.4
    figure = Figure((WIDTH_INCHES, min(height, 60)), layout="constrained")
    column = figure.subplots(len(labels), squeeze=False)[:, 0]
    for axes, label in zip(column, labels, strict=True):
        rows = table[table["Label"] == label]
        bars = axes.barh(range(len(rows)), rows["CallsPerHour"].fillna(0), color=SAFE_COLOURS[0])
        counts = zip(rows["Calls"], rows["Hours"], strict=True)
        notes = [
            f"{calls} in {hours:.3g} h" if hours else "not searched" for calls, hours in counts
        ]
        axes.bar_label(bars, notes, padding=3)
        axes.set_yticks(range(len(rows)), [legible(site) for site in rows["Site"]])
        axes.set(title=legible(label), xlim=(0, 1.2 * max(axes.dataLim.x1, 1)))
        axes.invert_yaxis()
    column[-1].set_xlabel(RATE_TITLE)
    return figure
