"""Labelling the sentences that the queue chooses."""

from typing import Any

from ...errors import HewalError
from ...review import labels, queue
from ...review.records import Task
from ..current import store
from .routes import IN_LANGUAGE, blueprint, for_editor, sender, sent, sent_spans, task_page


@blueprint.get(f"{IN_LANGUAGE}/sentences")
def sentences_page(language: str) -> str:
    return task_page("sentences", language)


@blueprint.post(f"{IN_LANGUAGE}/sentences/next")
def next_sentence(language: str) -> dict[str, Any]:
    return _shown(queue.next_task(store(), language, sender()), language)


@blueprint.post(f"{IN_LANGUAGE}/sentences/save")
def save_sentence(language: str) -> dict[str, Any]:
    labels.save(store(), sent("id", str), sender(), sent_spans())
    return {}


@blueprint.post(f"{IN_LANGUAGE}/sentences/skip")
def skip_sentence(language: str) -> dict[str, Any]:
    queue.skip(store(), sent("id", str), sender())
    return {}


@blueprint.post(f"{IN_LANGUAGE}/sentences/undo")
def undo_sentence(language: str) -> dict[str, Any]:
    if not (task := labels.undo(store(), language, sender())):
        raise HewalError("You have saved nothing in this language that could be taken back.")
    return _shown(task, language)


def _shown(task: Task | None, language: str) -> dict[str, Any]:
    shown = task and for_editor(task.sentence, task.spans) | {"blind": task.blind}
    return {"task": shown, "progress": labels.progress(store(), language, sender())._asdict()}
