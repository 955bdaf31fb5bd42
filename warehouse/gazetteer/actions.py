"""What a person can decide about a name. Each function returns once the decision is on disk and queries show it.

`label` picks the name under one label; without it, a decision applies to all of the name's labels.
"""

from ...errors import HewalError
from .. import decisions
from ..database import Warehouse
from ..entities import lookup
from ..entities.names import ENGLISH, Name, parse_entity_id
from ..store import Store
from . import history
from .changes import Change, record
from .history import Decision
from .state import Gazetteer
from .subjects import Subject, check_label, clean_name, subject


def accept(
    store: Store,
    name: str,
    language: str,
    label: str | None = None,
    *,
    english: str | None = None,
    outlet: str | None = None,
    who: str | None = None,
) -> Change:
    """`outlet` is the source whose own name this is."""
    label = check_label(label, language)

    def decide(warehouse: Warehouse) -> list[Decision]:
        about = subject(warehouse, name, language, label)
        labels = about.each_label(label)
        if not label:  # which would otherwise take back a relabelling
            gazetteer = Gazetteer.of(store)
            labels = [each for each in labels if not gazetteer.is_relabelled(Name(language, each, about.key))] or labels
        usual = labels[0] if len(labels) > 1 else ""  # for mentions that the model missed
        return [about.decision("accept", each, to_label=usual) for each in labels] + details(
            about, labels, "", english, outlet
        )

    return record(store, decide, who)


def reject(store: Store, name: str, language: str, label: str | None = None, *, who: str | None = None) -> Change:
    label = check_label(label, language)
    return record(store, lambda warehouse: [_marking(warehouse, "reject", name, language, label)], who)


def relabel(
    store: Store, name: str, language: str, new_label: str, label: str | None = None, *, who: str | None = None
) -> Change:
    label, target = check_label(label, language), check_label(new_label, language) or ""

    def decide(warehouse: Warehouse) -> list[Decision]:
        about = _existing(warehouse, name, language, label)
        moved = [about.decision("relabel", each, to_label=target) for each in about.each_label(label) if each != target]
        return moved or [about.decision("accept", target)]

    return record(store, decide, who)


def rename(
    store: Store,
    name: str,
    new_name: str,
    language: str,
    label: str | None = None,
    *,
    english: bool = False,
    who: str | None = None,
) -> Change:
    """Chooses how the entity is shown in this language or, with `english`, in English."""
    label = check_label(label, language)
    clean_name(new_name, ENGLISH if english else language)

    def decide(warehouse: Warehouse) -> list[Decision]:
        about = _existing(warehouse, name, language, label)
        return details(about, about.each_label(label), "" if english else new_name, new_name if english else "", "")

    return record(store, decide, who)


def merge(
    store: Store,
    name: str,
    into: str,
    language: str,
    label: str | None = None,
    *,
    into_language: str | None = None,
    into_label: str | None = None,
    may_be_new: bool = False,
    who: str | None = None,
) -> Change:
    """Makes `name`, with its aliases, an alias of `into`: a name in either language, in English, or an id.

    An `into` that the store lacks is taken for a typing mistake, unless it has `into_label` or `may_be_new`.
    """
    label, into_label = check_label(label, language), check_label(into_label, into_language or language)

    def decide(warehouse: Warehouse) -> list[Decision]:
        about = subject(warehouse, name, language, label)
        target, spelling = _target(warehouse, into, into_language, into_label, about, label, may_be_new)
        labels = [label] if label else about.labels or [target.label]
        if all(Name(language, each, about.key) == target for each in labels):
            raise HewalError(f"{name} and {into} are one name already.")
        link = {"to_language": target.language, "to_label": target.label, "to_key": target.key, "to_name": spelling}
        return [about.decision("merge", each, **link) for each in labels]

    return record(store, decide, who)


def split(store: Store, name: str, language: str, label: str | None = None, *, who: str | None = None) -> Change:
    """Makes an alias, or a name that was taken for another with a clitic, an entity of its own."""
    label = check_label(label, language)

    def decide(warehouse: Warehouse) -> list[Decision]:
        about = _existing(warehouse, name, language, label, exact=True)
        gazetteer = Gazetteer.of(store)
        inflected = {
            row["tagged_label"] for row in lookup.spelt(warehouse, name, language) if row["bare_key"] != about.key
        }
        names = [Name(language, each, about.key) for each in about.each_label(label)]
        # A name leaves itself under another label only when that label is asked for.
        aliases = [each for each in names if each in gazetteer.parents and (label or not gazetteer.is_relabelled(each))]
        if not (labels := [each.label for each in names if each in aliases or each.label in inflected]):
            raise HewalError(f"{name} is not counted as another name, so there is nothing to split it from.")
        return [about.decision("split", each) for each in labels]

    return record(store, decide, who)


def mark_boundary(
    store: Store, name: str, language: str, label: str | None = None, *, who: str | None = None
) -> Change:
    """The tagger took too few or too many words. The name leaves the queue and is never sought, but still counts."""
    label = check_label(label, language)
    return record(store, lambda warehouse: [_marking(warehouse, "boundary", name, language, label)], who)


def skip(store: Store, name: str, language: str, label: str | None = None, *, who: str | None = None) -> Change:
    """Sends a candidate to the end of one person's queue. Nobody else sees a difference."""
    with Warehouse(store) as warehouse:
        made = [_marking(warehouse, "skip", name, language, check_label(label, language))]
    with decisions.transaction(store, history.SCHEMA) as connection:
        return Change(history.append(connection, made, who), made, 0)


def undo(store: Store, change: int | None = None, *, who: str | None = None) -> Change:
    """Takes back a change: by default this person's latest, never someone else's. Returns what was taken back."""
    who = who or decisions.current_user()
    undone: list[Decision] = []

    def decide(_: Warehouse) -> list[Decision]:
        standing = history.in_force(history.read(store))
        number = change or max((each.change for each in standing if each.decided_by == who), default=None)
        undone.extend(each for each in standing if each.change == number)
        if not undone:
            problem = f"Change {change} doesn't exist or was undone" if change else f"{who} has no change to undo"
            raise HewalError(f"{problem}: `hewal gazetteer history` lists the changes by number.")
        first = undone[0]
        return [Decision("undo", first.language, first.name, first.key, first.label, undoes=number)]

    return record(store, decide, who)._replace(decisions=undone)


def details(about: Subject, labels: list[str], shown: str, english: str | None, outlets: str | None) -> list[Decision]:
    """The decisions that give a name its spelling, its English name and its sources."""
    made = []
    for action, language, typed in [("rename", about.language, shown), ("english", ENGLISH, english)]:
        if typed:
            name, key = clean_name(typed, language)
            made += [about.decision(action, each, to_language=language, to_name=name, to_key=key) for each in labels]
    sources = filter(None, map(str.strip, (outlets or "").split("|")))
    return made + [about.decision("outlet", each, to_name=source) for source in sources for each in labels]


def _marking(warehouse: Warehouse, action: str, name: str, language: str, label: str | None) -> Decision:
    about = subject(warehouse, name, language, label)
    return about.decision(action, about.labels[0] if parse_entity_id(name) is not None else label)


def _existing(warehouse: Warehouse, name: str, language: str, label: str | None, *, exact: bool = False) -> Subject:
    about = subject(warehouse, name, language, label, exact=exact)
    if not about.labels:
        raise lookup.UnknownNameError(name, lookup.suggest(warehouse, name, language=language))
    if label and label not in about.labels:
        raise HewalError(f"{name} is never labelled {label}.")
    return about


def _target(
    warehouse: Warehouse,
    into: str,
    language: str | None,
    label: str | None,
    about: Subject,
    own_label: str | None,
    may_be_new: bool,
) -> tuple[Name, str]:
    found = lookup.meanings(warehouse, into, language=language or about.language, label=label)
    found = [each for each in found if not language or language in each.languages]
    found = [each for each in found if each.label in ([own_label] if own_label else about.labels)] or found
    if found:
        best = lookup.likeliest(into, found)[0]
        spelt = lookup.spelt(warehouse, into, best.language)
        target = subject(warehouse, into if spelt else best.name, best.language, best.label)
        return Name(best.language, best.label, target.key), target.name
    if not (label or may_be_new):
        unknown = lookup.UnknownNameError(into, lookup.suggest(warehouse, into, language=language or about.language))
        raise HewalError(f"{unknown} If it is a new name, give its label with --into-label.")
    target = subject(warehouse, into, language or about.language, label)
    if not (label := label or own_label or (about.labels[0] if len(about.labels) == 1 else None)):
        raise HewalError(f"{into} is in no article yet, so it needs a label.")
    return Name(target.language, check_label(label, target.language) or label, target.key), target.name
