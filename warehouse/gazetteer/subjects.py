"""Which name and labels a decision is about."""

from collections import Counter
from typing import NamedTuple

from ...errors import HewalError
from ...text.languages import find_language
from ..database import Row, Warehouse
from ..entities import lookup
from ..entities.names import name_key, parse_entity_id
from .history import Decision

LONGEST_NAME = 200  # characters


class Subject(NamedTuple):
    language: str
    name: str
    key: str
    labels: list[str]  # under which the store or the gazetteer has it, the most mentioned first

    def decision(self, action: str, label: str | None, **details: str) -> Decision:
        return Decision(action, self.language, self.name, self.key, label)._replace(**details)

    def each_label(self, label: str | None) -> list[str]:
        if not label and not self.labels:
            raise HewalError(f"{self.name} is in no article yet, so it needs a label.")
        return [label] if label else self.labels


def clean_name(typed: str, language: str) -> tuple[str, str]:
    """The name on one line, and its key."""
    name = " ".join(typed.split())
    if len(name) > LONGEST_NAME:
        raise HewalError(f"A name may have at most {LONGEST_NAME} characters, and {name[:30]}… has {len(name):,}.")
    if any(letter < " " or "\ud800" <= letter <= "\udfff" for letter in name):
        raise HewalError(f"The name {name!a} has a control character, or isn't valid text.")
    if not (key := name_key(name, language)):
        raise HewalError(f"A name needs a letter or a digit, and {name!r} has none.")
    return name, key


def check_label(label: str | None, language: str) -> str | None:
    if not label:
        return None
    rules = find_language(language)
    if label.upper() not in rules.labels:
        raise HewalError(f"{rules.name} has no label {label!r}: use {', '.join(rules.labels)}.")
    return label.upper()


def subject(
    warehouse: Warehouse, typed: str, language: str, label: str | None = None, *, exact: bool = False
) -> Subject:
    """The bare name that was typed, in any spelling or with a clitic. With `exact`, a clitic is part of the name."""
    name, key = clean_name(typed, language)
    rows = lookup.spelt(warehouse, name, language)
    if parse_entity_id(name) is not None or (not rows and name.isascii()):
        return _by_entity(warehouse, name, language, label) or _unseen(language, name, key)
    rows = [row for row in rows if row["tagged_label"] == label] or rows
    bare = min((row["bare_key"] for row in rows), key=len, default=key)
    # A name that the store lacks may end as a clitic does: ئارام کەریمی (Aram Karimi) is not ئارام کەریم (Aram Karim).
    unseen = all(name_key(row["entity_key"], language) != key for row in rows)
    if bare != key and (exact or (unseen and len(key) - len(bare) < 2)):
        return Subject(language, name, key, [] if unseen else _labels(rows))
    if bare != key:
        rows = lookup.spelt(warehouse, bare, language)
        name = rows[0]["surface"]
    return Subject(language, name, bare, _labels(rows))


def _labels(rows: list[Row]) -> list[str]:
    mentions: Counter[str] = Counter()
    for row in rows:
        mentions[row["tagged_label"]] += row["mentions"]
    return sorted(mentions, key=lambda label: (-mentions[label], label))


def _unseen(language: str, name: str, key: str) -> Subject:
    if parse_entity_id(name) is not None:
        raise HewalError(f"No entity has the id {name} in that language.")
    return Subject(language, name, key, [])


def _by_entity(warehouse: Warehouse, typed: str, language: str, label: str | None) -> Subject | None:
    """An id or an English name stands for the entity's name in the language."""
    found = [
        each for each in lookup.meanings(warehouse, typed, language=language, label=label) if language in each.languages
    ]
    if not found:
        return None
    best = lookup.likeliest(typed, found)[0]
    return Subject(language, best.name, name_key(best.name, language), [best.label])
