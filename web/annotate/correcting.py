"""Correcting the names in any sentence of an article."""

from typing import Any

from flask import request

from ...review import corrections
from ...review.agreement import disagreements
from ...review.records import Sentence
from ...text.tokens import sentences
from ..current import store, warehouse
from .routes import blueprint, for_editor, sender, sent, sent_spans, task_page


@blueprint.get("/correct")
def correct() -> str:
    article_id, field = request.args["article_id"], request.args.get("field", "text")
    position = request.args.get("start", 0, type=int)
    sentence, spans, revision = corrections.sentence_at(store(), article_id, field, position)
    task = for_editor(sentence, spans)
    task |= {"article_id": article_id, "field": field, "start": sentence.start, "revision": revision}
    task |= {"language": sentence.language, "at": position - sentence.start}
    return task_page("correct", sentence.language, task=task, around=_neighbours(sentence))


@blueprint.post("/correct/save")
def save_correction() -> dict[str, Any]:
    place = sent("article_id", str), sent("field", str), sent("start", int)
    language, sentence_id = sent("language", str), sent("id", str)
    corrections.correct(store(), *place, sender(), sent_spans(), sent("revision", int))
    return {"disputed": any(each.sentence.sentence_id == sentence_id for each in disagreements(store(), language))}


def _neighbours(sentence: Sentence) -> dict[str, dict[str, Any]]:
    query = "SELECT title, text FROM articles WHERE article_id = ?"
    found = [
        {"field": field, "start": words[0][0], "text": text[words[0][0] : words[-1][1]]}
        for article in warehouse().rows(query, [sentence.article_id])
        for field, text in article.items()
        for words in sentences(text or "", sentence.language)
    ]
    inside = range(sentence.start, sentence.start + len(sentence.text))
    at = next(at for at, each in enumerate(found) if each["field"] == sentence.field and each["start"] in inside)
    return {side: found[to] for side, to in [("before", at - 1), ("after", at + 1)] if 0 <= to < len(found)}
