"""Draws the accuracy of systems against their speed."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

from matplotlib import rc_context, ticker
from matplotlib.figure import Figure

from .scores import Row

# A system's name may hold a path, which is never a formula.
_STYLE = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}


def draw(overall: Sequence[Row], path: Path) -> None:
    """A point for each row of the table `overall`, with its deviation over folds."""
    with rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(8, 4 + 0.22 * len(overall)), dpi=120, layout="constrained")
        axes = figure.subplots()
        for row, marker in zip(overall, cycle("osD^vP*Xph<>"), strict=False):
            point = row["words_per_second"], row["phrase_f1"]
            axes.errorbar(
                *point, yerr=row.get("phrase_f1_sd"), fmt=marker, markersize=8, capsize=3, label=row["system"]
            )
        axes.set(xscale="log", xlabel="Words tagged in a second of processor time", ylabel="F1 of whole names")
        axes.xaxis.set_major_formatter(ticker.EngFormatter(sep=""))
        axes.xaxis.set_minor_formatter(ticker.NullFormatter())
        axes.set_xlim(axes.get_xlim()[0] / 3, axes.get_xlim()[1] * 3)
        axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
        axes.grid(alpha=0.3)
        figure.legend(loc="outside lower left", frameon=False, fontsize="small")
        figure.savefig(path, format="png")
