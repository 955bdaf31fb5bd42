"""Hands sentences to annotators, at a page or in a file."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from ..models.folders import model_name, read_manifest, shipped_folder
from ..text.languages import find_language
from ..warehouse import decisions
from ..warehouse.models import current_model
from ..warehouse.store import Store
from . import loans, tables
from .publishing import publish
from .records import Task, checked_name
from .tables import SKIP, Reading

_BATCH = 100


def next_task(store: Store, language: str, annotator: str) -> Task | None:
    """The same sentence until they save or skip it. None when the store has nothing left for them."""
    publish(store)
    tasks = _lend(store, find_language(language).code, checked_name(annotator), 1, loans.AT_A_PAGE)
    return tasks[0] if tasks else None


def skip(store: Store, sentence_id: str, annotator: str) -> None:
    """It stays in the queue for others."""
    with tables.writing(store) as connection:
        tables.find_sentence(connection, sentence_id)
        tables.add_reading(connection, sentence_id, Reading(checked_name(annotator), SKIP, (), False, decisions.now()))


@contextmanager
def lent_to_file(store: Store, language: str, count: int) -> Iterator[list[Task]]:
    """Sentences that nobody else has or, when those run out, that only other files have. A failure frees them."""
    holder = loans.EXPORT + uuid.uuid4().hex
    tasks = _lend(store, language, holder, count, loans.IN_A_FILE)
    with tables.writing(store) as connection:
        loans.count_export(connection, holder, 1)
    try:
        yield tasks
    except BaseException:
        with tables.writing(store) as connection:
            loans.count_export(connection, holder, -1)
            connection.execute("DELETE FROM review_loans WHERE holder = ?", [holder])
        raise


def _lend(store: Store, language: str, holder: str, count: int, seconds: float) -> list[Task]:
    def take(despite_files: bool = False) -> list[Task]:
        with tables.writing(store) as connection:
            loans.drop_untouched(connection, "language = ? AND model <> ?", language, model)
            tasks = loans.available(connection, language, holder, count, despite_files)
            loans.lend(connection, holder, [task.sentence.sentence_id for task in tasks], seconds)
            return tasks

    model = model_name(language, read_manifest(current_model(store, language) or shipped_folder(language)).sha256)
    if len(tasks := take()) < count:
        from .filling import fill  # loads Numba

        with store.lock("queue"):
            if len(tasks := take()) < count:  # unless someone else has filled it meanwhile
                fill(store, language, max(_BATCH, count - len(tasks)))
                tasks = take()
    return take(despite_files=True) if len(tasks) < count and holder.startswith(loans.EXPORT) else tasks
