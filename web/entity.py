"""The page of an entity or a phrase: its trend beside others', what goes with it, its spellings and sentences."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from flask import Blueprint, redirect, render_template
from flask.typing import ResponseReturnValue

from ..errors import HewalError
from ..warehouse import questions
from ..warehouse.answers import Answer
from ..warehouse.coverage import suitable_period
from ..warehouse.database import Row, Warehouse
from ..warehouse.entities import lookup
from ..warehouse.entities.names import parse_entity_id
from ..warehouse.filters import Filters, checked_phrase, entity
from .addresses import all_typed, chosen, drop_blanks, filtered, ticked, typed
from .current import warehouse
from .panels import respond, row_limit
from .scope import read_scope
from .search import quoted

blueprint = Blueprint("entity", __name__)
blueprint.before_request(drop_blanks)

MEASURES = ("share", "articles", "mentions")
_MOST_COMPARED = 7


class Subject(NamedTuple):
    """An entity, or with no id a phrase."""

    name: str
    entity_id: str | None = None
    label: str | None = None
    others: Sequence[lookup.Meaning] = ()  # spelt alike, and not counted


class Miss(NamedTuple):
    words: str
    ambiguous: bool
    meanings: list[lookup.Meaning]


@blueprint.get("/entity")
def page() -> ResponseReturnValue:
    name, text = typed("name"), typed("text")
    if not name and not text:
        return redirect(filtered("search.page"))
    if name and text:
        raise HewalError("Give either a `name` or a `text`: `compare` adds others to the trend.")
    ask, scope = warehouse().ask, read_scope()
    subject = _entity(name, scope.filters) if name else Subject(checked_phrase(text or ""))
    if isinstance(subject, Miss):
        return render_template("search.html", searched=name, miss=subject), 200 if subject.ambiguous else 404
    if len(all_typed("compare")) > _MOST_COMPARED:
        raise HewalError(f"A trend compares a name with {_MOST_COMPARED} others at most.")
    compared = {
        words: Subject(checked_phrase(phrase)) if (phrase := quoted(words)) else _entity(words, scope.filters)
        for words in all_typed("compare")
    }
    subjects = [subject, *(each for each in compared.values() if isinstance(each, Subject))]

    filters, entity_id = replace(scope.filters, labels=()), subject.entity_id  # the labels choose the related entities
    about: dict[str, Any] = {"text": text, "within": ticked("within")}
    shape = {
        "per": chosen("per", questions.PERIODS) or ask(suitable_period, filters),
        "calendar": chosen("calendar", questions.CALENDARS) or "gregorian",
        "week_start": chosen("week_start", questions.WEEKDAYS),
    }
    current, limit = warehouse(), row_limit(6 if filters.by else 12)
    asked = {
        "trend": lambda: _trends(current, subjects, filters, within=about["within"], **shape),
        "related": lambda: ask(questions.related, entity_id, scope.filters, limit=limit, own=scope.own, **about),
        "sentences": lambda: ask(questions.context, entity_id, filters, limit=limit, **about),
    }
    if entity_id:
        asked["spellings"] = lambda: ask(questions.spellings, entity_id, limit=limit)
    return respond(
        "entity.html",
        asked,
        scope=scope,
        subject=subject,
        names=ask(_names, entity_id) if entity_id else [],
        compared=compared,
        limit=limit,
        measure=chosen("measure", MEASURES) or "share",
        measures=MEASURES,
        periods=questions.PERIODS,
        calendars=questions.CALENDARS,
        within=about["within"],
        **shape,
    )


def _entity(words: str, filters: Filters) -> Subject | Miss:
    try:
        found = entity(warehouse(), words, filters.language)
    except lookup.UnknownNameError as error:
        return Miss(words, False, error.suggestions)
    except lookup.AmbiguousNameError as error:
        return Miss(words, True, error.meanings)
    return Subject(found.name, found.entity_ids[0], found.label, found.others)


def _names(current: Warehouse, entity_id: str) -> list[Row]:
    """Its name in each language that it is linked in."""
    return current.rows(f"FROM entity_names WHERE entity = {parse_entity_id(entity_id)} ORDER BY language")


def _trends(current: Warehouse, subjects: Sequence[Subject], filters: Filters, **options: Any) -> Answer:
    """Each is asked alone, so that adding one to the chart doesn't count the others again."""
    whole, seen = Answer([], []), Counter[str]()
    for subject in {(each.name, each.entity_id): each for each in subjects}.values():
        names, texts = ((subject.entity_id,), ()) if subject.entity_id else ((), (subject.name,))
        answer = current.ask(questions.trend, names, filters, texts=texts, **options)
        name = subject.name if subject.entity_id else f"«{subject.name}»"
        seen[name] += 1  # two entities may share a spelling, and must not share a line
        name += f" ({seen[name]})" * (seen[name] > 1)
        whole.columns = answer.columns
        whole.rows += [row | {"name": name} for row in answer.rows]
        whole.notes += [note for note in answer.notes if note not in whole.notes]
    return whole
