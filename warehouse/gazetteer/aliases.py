"""Suggests entities that a name may be another name of. A person decides."""

import re
from collections import defaultdict
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from ...text.spelling import ZWNJ
from ..database import Warehouse
from ..entities.lookup import rare_mentions
from ..entities.names import NAME_LABELS, entity_id

_COMPARED = 8000  # of each language's most mentioned entities, besides the known ones
_MOST = 3

# Letters that sound alike become one, and the vowel that Farsi never writes goes.
_SOUNDS = str.maketrans("ثصذضظطحڕڵغژكڤۆؤێيىئآأإ", "سسزززتهرلقجکوووییییااا", f"ءەع{ZWNJ}")
_FIRST_VOWEL = re.compile(r"\b(?:ئ[اەۆێوی]+|[آا][وی]?)")
_REPEATS = re.compile(r"(.)\1+|ه\b")
_AND = re.compile(" و |، ")  # وزارت ورزش (the Ministry of Sport) is وزارت ورزش و جوانان (… and Youth)
_VOWELS = "اوی"  # which one writer spells out and another doesn't
# Words that say what kind of thing a name is: city, agency, company, club, doctor, martyr… A province is not its city.
_KIND_WORDS = (
    "شهر کشور جزیره خبرگزاری روزنامه شرکت باشگاه تیم گروه سازمان دکتر سید شهید سردار امام "
    "شاری قەزای ناحیەی شارۆچکەی وڵاتی ویلایەتی ئاژانسی کۆمپانیای یانەی رێکخراوی بزووتنەوەی دکتۆر د. شێخ مەلا"
)
_KINDS = frozenset(_KIND_WORDS.split())


class Alias(NamedTuple):
    entity_id: str
    name: str
    language: str
    reason: str


def likely_aliases(warehouse: Warehouse, wanted: Mapping[int, Mapping[str, Any]]) -> dict[int, list[Alias]]:
    """`wanted` has each entity's `name`, `language`, `label` and `mentions`. The most mentioned come first."""
    if not wanted:
        return {}
    others = warehouse.rows(
        f"""SELECT entity, name, language, label, mentions FROM entity_names
        WHERE label IN {NAME_LABELS} AND (known OR mentions > {rare_mentions(warehouse)})
        QUALIFY known OR row_number() OVER (PARTITION BY language ORDER BY mentions DESC, entity) <= {_COMPARED}
        ORDER BY mentions DESC, entity"""
    )
    by_sound, by_piece = defaultdict(list), defaultdict(list)
    for other in others:
        by_sound[_consonants(other["name"])].append(other)
        for piece in _pieces(other["name"], other["label"]):
            by_piece[other["language"], other["label"], piece].append(other)
    found = {}
    for entity, row in wanted.items():
        pairs = [(other, _reason(row, other)) for other in by_sound[_consonants(row["name"])]]
        if full := _full_name(row, by_piece[row["language"], row["label"], row["name"]]):
            pairs.append((full, "full name"))
        aliases: dict[int, Alias] = {}
        for other, reason in sorted(pairs, key=lambda pair: pair[0]["language"] != row["language"]):
            if reason and other["entity"] != entity:
                alias = Alias(entity_id(other["entity"]), other["name"], other["language"], reason)
                aliases.setdefault(other["entity"], alias)
        found[entity] = list(aliases.values())[:_MOST]
    return found


def _pieces(name: str, label: str) -> set[str]:
    """What a name may be shortened to: a person's first or last words, or a body's without what follows an "and"."""
    if label == "PER":
        words = name.split()
        return {*words[:1], *(" ".join(words[start:]) for start in range(1, len(words)))} - {name}
    return {name[: found.start()] for found in _AND.finditer(name)} if label == "ORG" else set()


def _full_name(ours: Mapping[str, Any], longer: list[dict[str, Any]]) -> dict[str, Any] | None:
    """The first of the longer names, if it has most of their mentions."""
    if not longer or 2 * longer[0]["mentions"] <= sum(other["mentions"] for other in longer):
        return None
    a_word_too_many = ours["label"] == "PER" and " " in ours["name"] and longer[0]["mentions"] < ours["mentions"]
    return None if a_word_too_many else longer[0]


def _reason(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> str | None:
    """The two names have the same consonants."""
    one, other = _core(ours["name"]), _core(theirs["name"])
    same_language = ours["language"] == theirs["language"]
    if ours["label"] != theirs["label"]:
        slip = same_language and ours["name"] == theirs["name"] and theirs["mentions"] > ours["mentions"]
        return f"as {theirs['label']}" if slip else None
    if same_language and one == other:
        return "longer or shorter form"
    one, other = _sound(one), _sound(other)
    match = SequenceMatcher(None, one, other)
    # A vowel may be missing inside a word, but another vowel or another ending makes another name.
    alike = one[-1:] == other[-1:] and all(kind != "replace" for kind, *_ in match.get_opcodes())
    if not alike or len(_consonants(ours["name"])) < 3 or match.ratio() < (0.93 if same_language else 0.8):
        return None
    return "similar spelling" if same_language else "other language"


def _core(name: str) -> str:
    first, _, rest = name.partition(" ")
    return _core(rest) if rest and first in _KINDS else name


def _sound(name: str) -> str:
    return _REPEATS.sub(r"\1", _FIRST_VOWEL.sub("ا", name).translate(_SOUNDS)).replace(" ", "")


def _consonants(name: str) -> str:
    return "".join(letter for letter in _sound(_core(name)) if letter not in _VOWELS)
