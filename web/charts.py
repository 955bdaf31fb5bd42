"""Rows as the series that static/chart.js draws."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

from flask import Blueprint

from ..warehouse.database import Row
from .formatting import group_name, number, percent

blueprint = Blueprint("charts", __name__)

Chart = dict[str, Any]
_COLOURS = 8  # in dashboard.css


@blueprint.app_template_global()
def trend_chart(rows: Sequence[Row], by: str | None, measure: str, per: str) -> Chart:
    """A line for each name and group. A gap is None; a line with no value at all has the reason as its `note`."""
    labels = {row["period"]: row.get("jalali") or _label(row["period"], per) for row in rows}
    periods = sorted(labels)
    lines: dict[tuple[str, str | None], dict[date, Row]] = defaultdict(dict)
    for row in rows:
        lines[row["name"], row[by] if by else None][row["period"]] = row
    series = []
    for (name, group), line in lines.items():
        points = [line.get(period) for period in periods]
        counted = [row for row in line.values() if row["articles"] is not None]
        series.append(
            {
                "name": name,
                "group": group and group_name(group, by),
                "values": [row and row[measure] for row in points],
                "partial": [bool(row and row["partial"]) for row in points],
                "details": [row and row["articles"] is not None and _details(row) for row in points],
                "note": None if counted else _why_none(list(line.values())),
                **{
                    column: sum(row[column] for row in counted)
                    for column in ("mentions", "articles", "tagged_articles")
                },
            }
        )
    return {"kind": "line", "percent": measure == "share", "labels": [labels[p] for p in periods], "series": series}


@blueprint.app_template_global()
def volume_chart(rows: Sequence[Row], by: str, per: str) -> Chart:
    """Stacked bars. The smallest groups share the last colour when there are more groups than colours."""
    totals: Counter[str] = Counter()
    for row in rows:
        totals[row[by]] += row["tagged_articles"]
    named = [group for group, _ in totals.most_common(_COLOURS - (len(totals) > _COLOURS))]
    counts: dict[str | None, Counter[date | None]] = {group: Counter() for group in named}
    for row in rows:
        stack = counts.setdefault(row[by] if row[by] in counts else None, Counter())
        stack[row["published_on"]] += row["tagged_articles"]
    periods = _every_period([row["published_on"] for row in rows if row["published_on"]], per)
    series = [
        {
            "name": "others" if group is None else group_name(group, by),
            "values": [stack.get(period) for period in periods],
            "articles": stack.total(),
            "undated": stack[None],
        }
        for group, stack in counts.items()
    ]
    return {"kind": "bar", "labels": [_label(period, per) for period in periods], "series": series}


def _every_period(starts: Sequence[date], per: str) -> list[date]:
    if not starts:
        return []
    first, last = min(starts), max(starts)
    days = (first + timedelta(later) for later in range(0, (last - first).days + 1, 7 if per == "week" else 1))
    return [day for day in days if per != "month" or day.day == 1]


def _label(period: date, per: str) -> str:
    return period.isoformat()[: 7 if per == "month" else 10]


def _details(row: Row) -> str:
    counts = f"{number(row['articles'])} of {number(row['tagged_articles'])} articles ({percent(row['share'])})"
    return f"{counts}, {number(row['mentions'])} mentions" + (f"; partial: {row['note']}" if row["partial"] else "")


def _why_none(rows: Sequence[Row]) -> str:
    return next((row["note"] for row in rows if (row["note"] or "").startswith("not linked")), "no dated articles")
