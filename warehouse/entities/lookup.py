"""From a typed name, in any spelling or in English, to the entity that it means."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from ...errors import HewalError
from ...text.languages import LANGUAGES
from ..database import Warehouse
from ..literals import literal
from .clitics import GRAMMARS
from .names import ENGLISH, NAME_LABELS, entity_id, name_key, parse_entity_id
from .within import longer_names

_CLEAR_LEAD = 3  # times the mentions of the next meaning, which is then most likely a slip of the tagger
_LEAD_OVER_KNOWN = 10  # accepting a name under all its labels accepts the slips too
_NEAR = 0.6  # the least similarity of a suggestion
_CONTAINED = 0.85  # that of a name which holds the typed one
_BEHIND_BEST = 0.1  # beside a close suggestion, remote ones are noise


class Meaning(NamedTuple):
    entity: int
    entity_id: str
    name: str
    label: str
    english: str | None
    language: str  # of `name`
    languages: frozenset[str]  # in which the entity has a name
    mentions: int
    known: bool

    def __str__(self) -> str:
        about = [self.english, self.label, self.language, f"{self.mentions:,} mention{'s' * (self.mentions != 1)}"]
        return f"{self.name} ({', '.join(filter(None, about))}, id {self.entity_id})"


class Found(NamedTuple):
    name: str
    entity_ids: list[str]  # everything to count: the entity first, then any longer names
    languages: set[str]
    entities: list[int]  # the same, as the integers that the views store
    label: str
    others: list[Meaning]  # far rarer meanings, which are not counted


class UnknownNameError(HewalError):
    def __init__(self, typed: str, suggestions: Sequence[Meaning]) -> None:
        self.suggestions = list(suggestions)
        near = f": did you mean {' or '.join(map(str, suggestions))}?" if suggestions else "."
        super().__init__(f"No entity is called {typed}{near}")


class AmbiguousNameError(HewalError):
    def __init__(self, typed: str, meanings: Sequence[Meaning]) -> None:
        self.meanings = list(meanings)
        super().__init__(f"{typed} can mean {' or '.join(map(str, meanings))}: give its id, label or language.")


def find(
    warehouse: Warehouse, name: str, *, language: str | None = None, label: str | None = None, within: bool = False
) -> Found:
    """With `language`, that language's reading of the name comes first, but the name may be typed in any."""
    found = meanings(warehouse, name, language=language, label=label)
    if not found:
        if any(
            row["status"] == "rejected" for row in spelt(warehouse, name, language) if label in (None, row["label"])
        ):
            raise HewalError(f"{name} was rejected in the gazetteer: `hewal gazetteer accept` brings it back.")
        raise UnknownNameError(name, suggest(warehouse, name, language=language))
    best, *others = likeliest(name, found)
    entities, languages = [best.entity], set(best.languages)
    if within:
        entities += longer_names(warehouse, best.entity, best.label)
    return Found(best.name, list(map(entity_id, entities)), languages, entities, best.label, others)


def meanings(
    warehouse: Warehouse, typed: str, *, language: str | None = None, label: str | None = None
) -> list[Meaning]:
    """The entities with this name or id, most mentioned first."""
    rows = [row for row in spelt(warehouse, typed) if row["status"] != "rejected" and label in (None, row["label"])]
    rows = [row for row in rows if row["language"] == language] or rows
    return describe(warehouse, {row["entity"]: language or row["language"] for row in rows})


def likeliest(typed: str, found: Sequence[Meaning]) -> list[Meaning]:
    """The meanings that occur, with the intended one first. Raises where no one meaning stands out."""
    found = [each for each in found if each.mentions] or list(found)
    best, *rivals = [each for each in found if each.label in NAME_LABELS] or found
    for rival in rivals:
        lead = _LEAD_OVER_KNOWN if rival.known else _CLEAR_LEAD if rival.mentions >= 10 or not best.known else 1
        if rival.english or not best.mentions or best.mentions < lead * rival.mentions:
            raise AmbiguousNameError(typed, found)
    return [best, *(each for each in found if each != best)]


def spelt(warehouse: Warehouse, typed: str, language: str | None = None) -> list[dict[str, Any]]:
    """The rows of `resolved_keys` for an id, for the name as typed or, failing that, for its longest stem."""
    select = "SELECT language, tagged_label, entity_key, bare_key, surface, entity, label, status, mentions"
    select += " FROM resolved_keys"
    if (entity := parse_entity_id(typed)) is not None:
        return warehouse.rows(f"{select} WHERE key_id = {entity}")
    keys = {code: key for code in ([language] if language else [*LANGUAGES, ENGLISH]) if (key := name_key(typed, code))}
    if not keys:
        return []
    families = {literal(GRAMMARS[code].family(key) if code in GRAMMARS else key) for code, key in keys.items()}
    query = " UNION ALL ".join(f"{select} WHERE family = {family}" for family in families)
    # Keys that no refresh has seen have no family yet.
    query += f" UNION ALL {select} WHERE family IS NULL AND entity_key IN ({', '.join(map(literal, keys.values()))})"
    by_key: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for row in warehouse.rows(query):
        code, key = row["language"], row["entity_key"]
        by_key.setdefault((code, GRAMMARS[code].fold(key) if code in GRAMMARS else key), []).append(row)
    if exact := [row for each in keys.items() for row in by_key.get(each, ())]:
        return exact
    stems = [(code, stem) for code, key in keys.items() if code in GRAMMARS for stem in GRAMMARS[code].stems(key)]
    return next((by_key[stem] for stem in stems if stem in by_key), [])


def describe(warehouse: Warehouse, languages: dict[int, str]) -> list[Meaning]:
    """The given entities, most mentioned first, each named in the given language if it can be."""
    if not languages:
        return []
    named: dict[int, list[dict[str, Any]]] = {}
    for row in warehouse.rows(f"FROM entity_names WHERE entity IN ({', '.join(map(str, languages))})"):
        named.setdefault(row["entity"], []).append(row)
    found = []
    for entity, rows in named.items():
        row = max(
            rows, key=lambda row: (row["language"] == languages[entity], row["mentions"], row["language"] == "ckb")
        )
        linked, mentions = frozenset(each["language"] for each in rows), sum(each["mentions"] for each in rows)
        about = (row["name"], row["label"], row["english"], row["language"], linked, mentions, row["known"])
        found.append(Meaning(entity, row["entity_id"], *about))
    return sorted(found, key=lambda each: (-each.mentions, not each.known, each.entity))


def suggest(warehouse: Warehouse, typed: str, *, language: str | None = None, limit: int = 5) -> list[Meaning]:
    """Entities whose names are near the typed one or contain it, the nearest first."""
    codes = [ENGLISH] if typed.isascii() else []
    keys = {
        code: key for code in [*codes, *([language] if language else LANGUAGES)] if (key := name_key(typed[:200], code))
    }
    if not keys:
        return []
    key = f"CASE language {' '.join(f'WHEN {literal(code)} THEN {literal(key)}' for code, key in keys.items())} END"
    size = len(next(iter(keys.values())).encode())
    holds = " OR ".join(f"language = '{code}' AND contains(entity_key, {literal(own)})" for code, own in keys.items())
    # Comparing letters is slow, so a large store's rarest names are suggested only if they contain the typed one.
    rows = warehouse.rows(
        f"""SELECT entity, language, bare_key, mentions FROM resolved_keys
        WHERE status IS DISTINCT FROM 'rejected' AND (mentions > 0 OR status IS NOT NULL) AND (
            (mentions > {rare_mentions(warehouse)} OR status IS NOT NULL) AND {key} IS NOT NULL
                AND strlen(bare_key) BETWEEN {size - 6} AND {size + 6}
            OR {holds})
        ORDER BY greatest(jaro_similarity(bare_key, {key}), 0.9 * contains(bare_key, {key})::INT)
            + ln(1 + mentions) / 100 DESC
        LIMIT 300"""
    )
    nearness: dict[int, float] = {}
    for row in rows:
        ours, theirs = keys[row["language"]], row["bare_key"]
        ratio = max(SequenceMatcher(None, ours, theirs).ratio(), _CONTAINED * (len(ours) > 2 and ours in theirs))
        if ratio >= _NEAR:
            nearness[row["entity"]] = max(ratio, nearness.get(row["entity"], 0))
    least = min(max(nearness.values(), default=0), _CONTAINED) - _BEHIND_BEST
    found = describe(warehouse, {row["entity"]: row["language"] for row in rows if row["entity"] in nearness})
    found = [each for each in found if nearness[each.entity] >= least]
    return sorted(found, key=lambda each: -nearness[each.entity] - 0.03 * len(str(each.mentions)))[:limit]


def rare_mentions(warehouse: Warehouse) -> int:
    """So few mentions that a search for similar names may skip a name. It is 0 in all but large stores."""
    return warehouse.rows("SELECT count(*) // 150000 AS mentions FROM tagged_articles")[0]["mentions"]
