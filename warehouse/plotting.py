"""Draws a trend to a picture."""

import io
import math
from collections import defaultdict

from matplotlib import dates, rc_context, ticker
from matplotlib.figure import Figure

from ..errors import HewalError
from .answers import Answer
from .filters import GROUPINGS

_FORMATS = ("png", "svg", "pdf")
_STYLE = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}  # a name is never a formula


def plot_trend(trend: Answer, image_format: str) -> bytes:
    """A line of shares for each name and group. A gap breaks the line, and a partial period has a hollow point."""
    if image_format not in _FORMATS:
        raise HewalError("A plot's file name ends in .png, .svg or .pdf.")
    if not trend.rows:
        raise HewalError("There is nothing to plot: no dated article passes these filters.")
    lines = defaultdict(list)
    for row in trend.rows:
        unlinked = row["note"] if row["share"] is None and row["tagged_articles"] else None
        lines[row["name"], next((row[each] for each in GROUPINGS if each in row), None)].append((row, unlinked))

    with rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(10, 4.8), dpi=130, layout="constrained")
        axes = figure.subplots()
        for (name, group), points in lines.items():
            periods = dates.date2num([row["period"] for row, _ in points])
            shares = [math.nan if row["share"] is None else row["share"] for row, _ in points]
            label = " · ".join(filter(None, [name, group, next((note for _, note in points if note), None)]))
            (line,) = axes.plot(periods, shares, marker=".", linewidth=1.4, label=f"\N{LEFT-TO-RIGHT MARK}{label}")
            partial = [share if row["partial"] else math.nan for share, (row, _) in zip(shares, points, strict=True)]
            axes.plot(periods, partial, "o", color=line.get_color(), markerfacecolor="white")
        if "jalali" in trend.columns:
            labels = sorted({(row["period"], row["jalali"]) for row in trend.rows})
            labels = labels[:: math.ceil(len(labels) / 8)]
            axes.set_xticks(dates.date2num([period for period, _ in labels]), [label for _, label in labels])
        else:
            axes.xaxis.set_major_locator(locator := dates.AutoDateLocator(minticks=2))
            axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))
        axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
        axes.set_ylim(bottom=0)
        axes.set_ylabel("Share of tagged articles")
        axes.grid(axis="y", alpha=0.3)
        if any(row["partial"] for row in trend.rows):
            axes.set_xlabel("A hollow point is a partial period.")
        figure.legend(loc="outside upper left", ncols=3, frameon=False)
        picture = io.BytesIO()
        figure.savefig(picture, format=image_format)
    return picture.getvalue()
