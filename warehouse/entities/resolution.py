"""Gives keys their entities: clitics first, then the gazetteer. Most keys need neither, and never come here."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import pyarrow as pa

from ..gazetteer.state import REJECTED, Gazetteer
from .bare import Known, Usage, bare_keys
from .builtin import built_in
from .clitics import GRAMMARS
from .names import ENGLISH, NAME_LABELS, Name

_TAKE_CLITICS = (*NAME_LABELS, "MISC")

RESOLVED = pa.schema(
    {
        "key_id": pa.int64(),
        "language": pa.string(),
        "tagged_label": pa.string(),
        "entity_key": pa.string(),
        "surface": pa.string(),
        "bare_key": pa.string(),
        "entity": pa.int64(),
        "label": pa.string(),
        "name": pa.string(),
        "english": pa.string(),
        "status": pa.string(),
        "total": pa.int64(),  # the entity's mentions in this language, on one of its rows
        "leads": pa.bool_(),  # true on one row of each entity
    }
)


@dataclass(slots=True)
class Key:
    """One that the tagger wrote or, with no counts, a bare form or known name that it didn't."""

    id: int
    language: str
    label: str
    key: str
    surface: str
    written: int = 0
    mentions: int = 0
    bare: str = ""
    inflected: bool = False
    attested: bool = True  # whether the store has it, if only with a clitic


def resolve(keys: list[Key], gazetteer: Gazetteer | None) -> pa.Table:
    """`keys` must hold whole families, and every family that has a name of the gazetteer."""
    known = gazetteer.spellings if gazetteer else {}
    by_name = _by_bare_name(keys, known)
    for name, spelling in known.items():
        _own_key(by_name, name, spelling, attested=False)
    entities: dict[Name, dict[str, list[Name]]] = defaultdict(dict)
    for name in by_name:
        root = gazetteer.root(name) if gazetteer and name in known else name
        entities[root].setdefault(name.language, []).append(name)
    rows = []
    for root, languages in entities.items():
        rows += _entity_rows(root, languages, by_name, gazetteer if root in known else None)
    return pa.table(list(zip(*rows, strict=True)), schema=RESOLVED) if rows else RESOLVED.empty_table()


def _by_bare_name(keys: list[Key], known: Iterable[Name]) -> dict[Name, list[Key]]:
    groups: dict[tuple[str, str], list[Key]] = defaultdict(list)
    for key in sorted(keys, key=lambda key: (-key.written, key.key)):
        key.bare = GRAMMARS[key.language].fold(key.key)
        groups[key.language, key.label].append(key)
    known_keys, built_in_keys = _key_sets(known), _key_sets(built_in().spellings)
    by_name: dict[Name, list[Key]] = defaultdict(list)
    for (language, label), group in groups.items():
        usage: dict[str, Usage] = {}
        for key in group:
            count, surface = usage.get(key.bare) or (0, key.surface)
            usage[key.bare] = Usage(count + key.written, surface)
        sure = Known(known_keys[language, label], known_keys[language, ""], built_in_keys[language, ""])
        stems = bare_keys(language, label, usage, sure) if label in _TAKE_CLITICS else {}
        for key in group:
            stem = stems.get(key.bare)
            if stem and stem in sure.built_in and label != "PER" and _is_adjective(key, stem):
                key.bare = key.key
            elif stem:
                key.bare, key.inflected = stem, True
            by_name[Name(language, label, key.bare)].append(key)
    for name, members in by_name.items():
        if len(members) > 1 or members[0].key != name.key:
            grammar, usual = GRAMMARS[name.language], members[0]
            _own_key(by_name, name, grammar.cut(usual.surface, len(grammar.fold(usual.key)) - len(name.key)))
    return by_name


def _is_adjective(key: Key, stem: str) -> bool:
    """The letter that folding drops tells ئاسیایی (Asian) from ئاسیای (Asia of)."""
    letter, ending = GRAMMARS[key.language].doubled, key.bare[len(stem) :]
    return ending[0] == letter and key.key.endswith(letter + ending)


def _key_sets(names: Iterable[Name]) -> dict[tuple[str, str], set[str]]:
    """By language and label, and under the label "" for all of a language."""
    sets: dict[tuple[str, str], set[str]] = defaultdict(set)
    for language, label, key in names:
        sets[language, label].add(key)
        sets[language, ""].add(key)
    return sets


def _own_key(by_name: dict[Name, list[Key]], name: Name, spelling: str, *, attested: bool = True) -> None:
    """Every name gets a row, so that it can be typed, and so that an id that came from it always leads somewhere."""
    members = by_name[name]
    if not any(key.key == name.key for key in members):
        members.append(Key(name.id, *name, spelling, bare=name.key, attested=attested))


def _entity_rows(
    root: Name, languages: dict[str, list[Name]], by_name: dict[Name, list[Key]], gazetteer: Gazetteer | None
) -> list[tuple]:
    entity = next(key.id for key in by_name[root] if key.key == root.key)
    statuses = {name: gazetteer and gazetteer.status(name) for names in languages.values() for name in names}
    shown, totals = {}, {}
    for language, names in languages.items():
        counted = [name for name in names if statuses[name] != REJECTED]
        shown[language] = _usual_spelling(counted or names, by_name, gazetteer)
        if counted and language != ENGLISH:
            totals[language] = sum(key.mentions for name in counted for key in by_name[name])
    leading = max(sorted(totals), key=totals.__getitem__, default=None)
    rows = []
    for name, status in statuses.items():
        for key in by_name[name]:
            total = totals.pop(name.language, None) if status != REJECTED else None
            rows.append(
                (key.id, key.language, key.label, key.key, key.surface, key.bare, entity, root.label,
                 shown[name.language], shown.get(ENGLISH), status, total, total is not None and key.language == leading)
            )  # fmt: skip
    return rows


def _usual_spelling(names: list[Name], by_name: dict[Name, list[Key]], gazetteer: Gazetteer | None) -> str:
    if gazetteer and gazetteer.merged and len(names) > 1:  # what was merged into another gives up its name
        depths = {name: len(gazetteer.merged.intersection(gazetteer.chain(name))) for name in names}
        names = [name for name in names if depths[name] == min(depths.values())]
    if gazetteer and (chosen := [name for name in names if name in gazetteer.shown]):
        latest = chosen[0] if len(chosen) == 1 else max(chosen, key=list(gazetteer.shown).index)
        return gazetteer.shown[latest]
    if len(names) > 1:
        names = [name for name in names if name not in built_in().described] or names
    keys = [key for name in names for key in by_name[name] if not key.inflected]
    if len(keys) == 1:
        return keys[0].surface
    # A person goes by the full name, however often the surname stands alone.
    return max(keys, key=lambda key: (key.attested, key.label == "PER" and " " in key.surface, key.written)).surface
