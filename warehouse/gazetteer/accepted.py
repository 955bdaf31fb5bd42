"""The names that people accepted, for the tagger and for retraining."""

import hashlib
import json

from ...text.keys import entity_keys
from ..entities.clitics import GRAMMARS, SHORTEST_STEM
from ..entities.lexicon import lexicon
from ..entities.names import Name
from ..store import Store
from . import history
from .state import ACCEPTED, REJECTED, Gazetteer


def accepted_names(store: Store, language: str) -> list[tuple[str, str]]:
    """Each accepted name with its label."""
    gazetteer, accepted = _accepted(store, language)
    return sorted({(gazetteer.spellings[name], label) for name, label in accepted.items()}) if gazetteer else []


def search_names(store: Store, language: str) -> tuple[str, dict[str, str]]:
    """A revision, and the label of each `entity_key` to search for: the accepted names, with and without clitics.

    A name that the gazetteer knows under two labels is left out. The revision is empty when no name is left.
    """
    gazetteer, accepted = _accepted(store, language)
    if not gazetteer:
        return "", {}
    labels: dict[str, set[str]] = {}
    for name in gazetteer.spellings:
        if name.language == language:
            found = labels.setdefault(name.key, set())
            if gazetteer.status(name) != REJECTED:
                found.add(gazetteer.root(name).label)
    clear = {name: label for name, label in accepted.items() if len(labels[name.key]) == 1}
    grammar, words = GRAMMARS[language], lexicon(language)
    written = entity_keys([gazetteer.spellings[name] for name in clear], language)
    keys: dict[str, str] = {}
    for (name, label), as_written in sorted(zip(clear.items(), written, strict=True), key=lambda each: len(each[1])):
        endings = set() if label == "PER" and name.key[-1] in grammar.not_for_people else grammar.endings(name.key[-1])
        for ending in ["", *(endings if len(name.key) >= SHORTEST_STEM else ())]:
            form = name.key + ending
            if not ending or not (form in labels or form in words.names or form in words.common):
                joints = ["", grammar.doubled] if name.key[-1] == grammar.doubled else [""]
                keys |= {stem + joint + ending: label for stem in (name.key, as_written) for joint in joints}
    digest = hashlib.sha256(json.dumps(sorted(keys.items())).encode()).hexdigest()
    return digest[:12] if keys else "", keys


def _accepted(store: Store, language: str) -> tuple[Gazetteer | None, dict[Name, str]]:
    decisions = history.in_force(history.read(store))
    if not decisions:
        return None, {}
    gazetteer = Gazetteer(decisions)
    names = [name for name in gazetteer.statuses if name.language == language and gazetteer.status(name) == ACCEPTED]
    return gazetteer, {name: gazetteer.root(name).label for name in names}
