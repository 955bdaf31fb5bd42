"""What a question returns."""

from dataclasses import dataclass, field
from typing import Any

from . import coverage
from .database import Row, Warehouse
from .filters import Filters


@dataclass
class Answer:
    columns: list[str]
    rows: list[Row]
    notes: list[str] = field(default_factory=list)  # sentences that a reader of the rows should see

    def tuples(self) -> list[tuple[Any, ...]]:
        return [tuple(row[column] for column in self.columns) for row in self.rows]


def answer(
    warehouse: Warehouse, filters: Filters, columns: list[str], rows: list[Row], notes: list[str], nothing: str
) -> Answer:
    """Names the group's column after the grouping, and says which articles were left out."""
    if filters.by:
        columns = [filters.by, *(column for column in columns if column != filters.by)]
        rows = [row | {filters.by: row["group"]} for row in rows]
    notes = notes + coverage.left_out(warehouse, filters) + [nothing] * (not rows)
    return Answer(columns, [{column: row[column] for column in columns} for row in rows], notes)
