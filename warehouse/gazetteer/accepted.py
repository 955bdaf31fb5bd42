"""The names that people accepted, for the tagger and for retraining."""

import hashlib
import json
from typing import NamedTuple

from ..entities.names import Name
from ..store import Store
from . import history
from .state import ACCEPTED, REJECTED, Gazetteer


class Sought(NamedTuple):
    key: str
    spelling: str
    label: str


class SearchNames(NamedTuple):
    revision: str  # empty when there is nothing to search for
    sought: list[Sought]
    known: frozenset[str]  # every key in the gazetteer: none is another name with a clitic


def accepted_names(store: Store, language: str) -> list[tuple[str, str]]:
    """Each accepted name with its label."""
    gazetteer, accepted = _accepted(store, language)
    return sorted({(gazetteer.spellings[name], label) for name, label in accepted.items()}) if gazetteer else []


def search_names(store: Store, language: str) -> SearchNames:
    """The accepted names, but for those that the gazetteer knows under two labels.

    A name that was accepted under all its labels at once is sought under its usual one.
    """
    gazetteer, accepted = _accepted(store, language)
    if not gazetteer:
        return SearchNames("", [], frozenset())
    labels: dict[str, set[str]] = {}
    for name in gazetteer.spellings:
        if name.language == language:
            found = labels.setdefault(name.key, set())
            if gazetteer.status(name) != REJECTED:
                found.add(_label(gazetteer, name))
    clear = {Sought(name.key, gazetteer.spellings[name], _label(gazetteer, name)) for name in accepted}
    sought = sorted(each for each in clear if len(labels[each.key]) == 1)
    digest = hashlib.sha256(json.dumps(sought).encode()).hexdigest()
    return SearchNames(digest[:12] if sought else "", sought, frozenset(labels))


def _label(gazetteer: Gazetteer, name: Name) -> str:
    decision = gazetteer.decided.get(name)
    if decision and decision.action == "accept" and decision.to_label:
        usual = name._replace(label=decision.to_label)
        name = name if gazetteer.status(usual) == REJECTED else usual
    return gazetteer.root(name).label


def _accepted(store: Store, language: str) -> tuple[Gazetteer | None, dict[Name, str]]:
    decisions = history.in_force(history.read(store))
    if not decisions:
        return None, {}
    gazetteer = Gazetteer(decisions)
    names = [name for name in gazetteer.statuses if name.language == language and gazetteer.status(name) == ACCEPTED]
    return gazetteer, {name: gazetteer.root(name).label for name in names}
