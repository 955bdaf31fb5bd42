"""The queue of names that the gazetteer doesn't know."""

import time
from typing import Any

from flask import abort, current_app, url_for

from ...review.records import Sentence, token_offsets
from ...warehouse.entities.names import name_key
from ...warehouse.filters import Filters
from ...warehouse.gazetteer import actions, history
from ...warehouse.gazetteer.candidates import Candidate, candidates
from ...warehouse.gazetteer.changes import Change
from ...warehouse.gazetteer.history import Decision
from ..current import store, warehouse
from .routes import IN_LANGUAGE, blueprint, sender, sent, signed_in, task_page

_BATCH = 20  # ranking costs the same for one name as for many
_HELD_SECONDS = 15 * 60
_RECENT = 20


@blueprint.get(f"{IN_LANGUAGE}/candidates")
def candidates_page(language: str) -> str:
    changes: dict[int, list[Decision]] = {}
    for decision in history.in_force(history.read(store())):
        if decision.decided_by == signed_in():
            changes.setdefault(decision.change, []).append(decision)
    # One key must not take back a whole spreadsheet that was imported under the same name.
    single = [made[0] for made in changes.values() if len(made) == 1 and made[0].language == language]
    recent = [{"change": each.change, "action": each.action, "name": each.name} for each in single[-_RECENT:]]
    return task_page("candidates", language, recent=recent)


@blueprint.post(f"{IN_LANGUAGE}/candidates/next")
def next_candidates(language: str) -> dict[str, Any]:
    """Names that are on someone else's screen come last, so that two people don't decide the same ones."""
    who, now = sender(), time.monotonic()
    seen = max((each.change for each in history.read(store())), default=0)
    held: dict[str, tuple[float, set[str]]] = current_app.extensions.setdefault(f"held candidates {language}", {})

    def others() -> set[str]:
        return {each for name, (until, ids) in held.copy().items() if name != who and until > now for each in ids}

    found = candidates(warehouse(), Filters(language=language), limit=_BATCH + len(others()), who=who)
    taken = others()
    batch = sorted(found, key=lambda each: each.entity_id in taken)[:_BATCH]
    held[who] = (now + _HELD_SECONDS, {each.entity_id for each in batch} - taken)
    return {"candidates": [_shown(each) | {"seen": seen} for each in batch]}


@blueprint.post(f"{IN_LANGUAGE}/candidates/decide")
def decide(language: str) -> dict[str, Any]:
    who, label, seen = sender(), sent("label", str), sent("seen", int)
    key = name_key(sent("name", str), language)
    with store().lock("candidates"):
        since = [each for each in history.in_force(history.read(store())) if each.change > seen]
        since = [each for each in since if (each.language, each.key) == (language, key) and each.label in (label, None)]
        for each in reversed(since):
            if each.decided_by == who and sent("again", bool, False) and each.action == sent("action", str):
                return {"change": each.change}  # it was saved, and only the answer was lost
            if each.decided_by != who and each.action != "skip" and sent("action", str) != "skip":
                abort(409, f"{each.decided_by} has just decided this name ({each.action}), and that was kept.")
        change = _act(language, label, who)
    return {"change": change.number, "mentions": change.mentions}


@blueprint.post(f"{IN_LANGUAGE}/candidates/undo")
def undo_decision(language: str) -> dict[str, Any]:
    who, change = sender(), sent("change", int)
    made = history.read(store())
    if not any(each.change == change and each.decided_by == who for each in made):
        abort(403, "You can take back only your own decisions here.")
    if not any(each.undoes == change for each in made):
        actions.undo(store(), change, who=who)
    return {}


def _act(language: str, label: str, who: str) -> Change:
    about, to = (store(), sent("id", str)), sent("to", str, "")
    match sent("action", str):
        case "accept":
            return actions.accept(*about, language, label, who=who)
        case "reject":
            return actions.reject(*about, language, label, who=who)
        case "skip":
            return actions.skip(*about, language, label, who=who)
        case "boundary":
            return actions.mark_boundary(*about, language, label, who=who)
        case "relabel" if to:
            return actions.relabel(*about, language, to, label, who=who)
        case "merge" if to:
            return actions.merge(
                *about, to, language, label, into_language=sent("to_language", str), may_be_new=True, who=who
            )
        case other:
            abort(400, f"{other!r} is not a complete decision.")


def _shown(candidate: Candidate) -> dict[str, Any]:
    examples = [
        {
            "text": each.sentence,
            "words": token_offsets(Sentence.at(candidate.language, None, None, 0, each.sentence)),
            "spans": [(each.start, each.end, candidate.label)],
            "source": " · ".join(map(str, filter(None, [each.source, each.published_on]))),
            "link": url_for("article.page", article_id=each.article_id),
        }
        for each in candidate.examples
    ]
    return candidate._asdict() | {"examples": examples, "aliases": [alias._asdict() for alias in candidate.aliases]}
