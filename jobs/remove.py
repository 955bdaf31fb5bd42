"""Takes articles out of a store for good, with everything that was made from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import reduce
from operator import and_

import pyarrow as pa
from pyarrow.compute import Expression

from ..crawler import pages
from ..crawler.identity import article_id, source_name
from ..errors import HewalError
from ..review import labels
from ..warehouse import parquet
from ..warehouse.arrow import pc
from ..warehouse.articles import Articles
from ..warehouse.refresh import refresh
from ..warehouse.schema import ARTICLES
from ..warehouse.store import Store

COLUMNS = ["article_id", "source", "published_on", "url", "title"]


@dataclass(frozen=True)
class Selection:
    """An article must meet every condition that is given. One with no date is in no period."""

    named: Sequence[str] = ()  # URLs in any spelling, or article ids
    sources: Sequence[str] = ()
    since: date | None = None
    until: date | None = None


def select(store: Store, selection: Selection) -> pa.Table:
    """The stored articles that would go. A name that fits none is refused: a takedown must not miss by a typo."""
    if not all(name.strip() for name in selection.named):
        raise HewalError("One of the URLs is empty, so nothing was removed.")
    named = {name.strip(): article_id(None, url=name, text=name) for name in selection.named}
    conditions = _conditions(selection, named)
    if not conditions:
        raise HewalError("Say what to remove: a URL, --source, --since or --until.")
    if selection.since and selection.until and selection.since > selection.until:
        raise HewalError(f"--since ({selection.since}) is after --until ({selection.until}).")
    parts, sources = [ARTICLES.empty_table().select(COLUMNS)], set()
    for segment in store.segments():
        with parquet.opened(store.articles_path(segment)) as file:
            table = file.read(COLUMNS)
        sources.update(table["source"].unique().to_pylist())
        parts.append(table.filter(conditions[0]))
    table = pa.concat_tables(parts)
    known = {*table["url"].to_pylist(), *Articles(store).known([*named, *named.values()])} if named else set()
    if missed := [name for name, its_id in named.items() if name not in known and its_id not in known]:
        more = f" or to {len(missed) - 1:,} more of those given" if missed[1:] else ""
        raise HewalError(f"No stored article answers to {missed[0]}{more}, so nothing was removed.")
    if absent := [name for name in selection.sources if source_name(name) not in sources]:
        raise HewalError(f"The store has no article from {absent[0]!r}, so nothing was removed.")
    return table.filter(reduce(and_, conditions))


def labels_of(store: Store, chosen: pa.Table) -> int:
    """How many of people's labels would go with these articles."""
    if not store.labels_path().exists():
        return 0
    with parquet.opened(store.labels_path()) as file:
        labelled = file.read(["article_id"])["article_id"]
    return len(labelled.filter(pc.is_in(labelled, chosen["article_id"].combine_chunks())))


def remove(store: Store, ids: Sequence[str]) -> int:
    """The articles go last, so after an interruption the same selection finds whatever is left."""
    count = 0
    if ids:
        _forget(store, ids)
        count = Articles(store).remove(ids)
        _forget(store, ids)  # what other jobs made from them meanwhile
    refresh(store)
    return count


def _forget(store: Store, ids: Sequence[str]) -> None:
    pages.forget(store, ids)
    labels.forget(store, ids)


def _conditions(selection: Selection, named: dict[str, str]) -> list[Expression]:
    """The one on names comes first."""
    conditions = []
    if named:
        conditions.append(pc.field("article_id").isin([*named, *named.values()]) | pc.field("url").isin(list(named)))
    if selection.sources:
        conditions.append(pc.field("source").isin([source_name(name) for name in selection.sources]))
    if selection.since:
        conditions.append(pc.field("published_on") >= selection.since)
    if selection.until:
        conditions.append(pc.field("published_on") <= selection.until)
    return conditions
