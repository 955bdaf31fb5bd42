"""Shows a question's answer. On a terminal, a trend gets bars and sentences get lines of their own."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import click

from ..warehouse.answers import Answer
from ..warehouse.database import Row
from .filters import GROUPINGS
from .output import print_rows, replacing, save_rows, utf8_output
from .terminal import printable, say

_BAR_WIDTH = 24
_LONGEST_GAP = 7  # periods that each get a line
_EIGHTHS = " ▏▎▍▌▋▊▉"


def show(answer: Answer, output_format: str, out: Path | None = None, plot: Path | None = None) -> None:
    if plot:
        from ..warehouse.plotting import plot_trend

        picture = plot_trend(answer, plot.suffix.lower().lstrip("."))
        with replacing(plot) as staged:
            staged.write_bytes(picture)
    if out:
        save_rows(answer.columns, answer.tuples(), out, output_format)
    elif output_format != "table":
        print_rows(answer.columns, answer.tuples(), output_format)
    elif "sentence" in answer.columns:
        _print_sentences(answer)
    elif "period" in answer.columns and answer.rows:
        _print_trend(answer)
    elif answer.rows:
        print_rows(answer.columns, answer.tuples(), output_format)
    for note in answer.notes:
        say(note)


def _print_trend(answer: Answer) -> None:
    highest = max(row["share"] or 0 for row in answer.rows) or 1
    columns = [column for column in answer.columns if column not in ("partial", "note")]
    rows = []
    for row in _without_long_gaps(answer.rows):
        whole, part = divmod(round(8 * _BAR_WIDTH * (row["share"] or 0) / highest), 8)
        bar = ("░" if row["partial"] else "█") * whole + _EIGHTHS[max(part, bool(row["share"]) and not whole)].strip()
        partial = row["partial"] and row["share"] is not None
        notes = [
            "gap" * _is_gap(row),
            f"partial: {row['note']}" if partial else row["note"],
        ]
        rows.append([*(row[column] for column in columns), bar, "; ".join(filter(None, notes))])
    print_rows([*columns, "", "note"], rows, "table")


def _without_long_gaps(rows: list[Row]) -> Iterator[Row]:
    """Years with no articles would fill the screen, so a long gap is one line. CSV and JSON have every row."""
    for (is_gap, *_), run in groupby(rows, lambda row: (_is_gap(row), row["name"], *map(row.get, GROUPINGS))):
        first, *rest = run
        if is_gap and len(rest) >= _LONGEST_GAP:
            yield first | {"partial": False, "note": f"the same up to {rest[-1]['period']}"}
        else:
            yield from (first, *rest)


def _is_gap(row: Row) -> bool:
    return row["mentions"] is None and not row["tagged_articles"]


def _print_sentences(answer: Answer) -> None:
    utf8_output()
    for row in answer.rows:
        about = [
            row.get("collection"),
            row["published_on"] or "undated",
            row["source"],
            row["url"] or row["article_id"],
        ]
        click.secho(printable("  ".join(map(str, filter(None, about)))), dim=True)
        sentence, start = printable(row["sentence"]), row["position"]
        end = start + len(row["surface"])
        click.echo(f"  {sentence[:start]}{click.style(sentence[start:end], bold=True)}{sentence[end:]}\n")
