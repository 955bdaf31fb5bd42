"""Makes decisions last, shows them to queries, and counts what they changed."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from .. import decisions
from ..database import Warehouse
from ..entities.refresh import refresh
from ..store import Store
from . import history
from .history import Decision


class Change(NamedTuple):
    number: int  # for `undo`; 0 if there was nothing to record
    decisions: list[Decision]
    mentions: int  # how many count differently now or, where names were accepted, are vouched for


class _Key(NamedTuple):
    mentions: int
    entity: int
    name: str  # with its English one
    status: object


def record(store: Store, decide: Callable[[Warehouse], Sequence[Decision]], who: str | None) -> Change:
    """`decide` sees every earlier decision, and no other comes between it and its own."""
    with store.lock("gazetteer"):
        refresh(store)
        with Warehouse(store) as before:
            made = list(decide(before))
            if not made:
                return Change(0, [], 0)
            with decisions.transaction(store, history.SCHEMA) as connection:
                number = history.append(connection, made, who)
            refresh(store)  # if this job dies here, the next query or `tag` does it
            with Warehouse(store) as after:
                vouching = any(decision.action in ("accept", "boundary") for decision in made)
                return Change(number, made, _changed_mentions(before, after, vouching))


def _changed_mentions(before: Warehouse, after: Warehouse, vouching: bool) -> int:
    def keys(warehouse: Warehouse, ids: Collection[int] | None = None) -> dict[int, _Key]:
        status = "status" if vouching else "coalesce(status = 'rejected', false)"
        which = (
            "status IS NOT NULL"
            if ids is None
            else f"key_id IN (SELECT unnest([{', '.join(map(str, ids))}]::BIGINT[]))"
        )
        columns = f"key_id, mentions, entity, concat(name, '|', english), {status}"
        query = f"SELECT {columns} FROM resolved_keys WHERE mentions > 0 AND {which}"
        return {key_id: _Key(*rest) for key_id, *rest in (row.values() for row in warehouse.rows(query))}

    old, new = keys(before), keys(after)
    for warehouse, ours, theirs in [(before, old, new), (after, new, old)]:
        if missing := theirs.keys() - ours.keys():
            ours |= keys(warehouse, missing)
    pairs = [(old[key_id], new[key_id]) for key_id in old.keys() & new.keys() if old[key_id] != new[key_id]]
    moved = [(was, now) for was, now in pairs if was._replace(name=now.name) != now]
    # An entity may go by another name once it has lost or gained a spelling, which changes no other count.
    touched = {key.entity for pair in moved for key in pair}
    return sum(now.mentions for _, now in moved) + sum(now.mentions for _, now in pairs if now.entity not in touched)
