"""The share of sentences that two people label."""

from ..errors import HewalError
from ..warehouse import decisions
from ..warehouse.store import Store
from . import loans, tables

_DOUBLE_SHARE = 0.1


def double_share(store: Store) -> float:
    rows = tables.select(store, "SELECT value FROM review_settings WHERE name = 'double share' ORDER BY rowid")
    return rows[-1][0] if rows else _DOUBLE_SHARE


def set_double_share(store: Store, share: float) -> None:
    """It applies to every sentence that nobody has been given yet."""
    if not 0 <= share <= 1:
        raise HewalError(f"A share is between 0 and 1, such as 0.1; {share} is not.")
    with store.lock("queue"), tables.writing(store) as connection:
        connection.execute(
            "INSERT INTO review_settings VALUES ('double share', ?, ?, ?)",
            [float(share), decisions.current_user(), decisions.now()],
        )
        loans.drop_untouched(connection)
