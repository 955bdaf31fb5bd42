"""Suggests entities that a name may be another name of. A person decides."""

import re
from collections import defaultdict
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from ...text.spelling import ZWNJ
from ..database import Warehouse
from ..entities.names import NAME_LABELS, entity_id

_COMPARED = 8000  # of each language's most mentioned entities, besides the known ones
_MOST = 3

# Letters that sound alike become one, and those that may stand for vowels go: both languages then write a name alike.
_SOUNDS = str.maketrans("ثصذضظطحڕڵغژك", "سسزززتهرلقجک", f"اآأإئءؤەۆێویيىڤع{ZWNJ}")
_REPEATS = re.compile(r"(.)\1+|ه\b")
# Words that say what kind of thing a name is: city, province, agency, company, club, doctor, martyr…
_KINDS = frozenset(
    "شهر استان شهرستان کشور جزیره خبرگزاری روزنامه شرکت باشگاه تیم گروه سازمان دکتر سید شهید سردار امام "
    "شاری قەزای ناحیەی شارۆچکەی وڵاتی ویلایەتی ئاژانسی کۆمپانیای یانەی رێکخراوی بزووتنەوەی دکتۆر د. شێخ مەلا".split()
)


class Alias(NamedTuple):
    entity_id: str
    name: str
    language: str
    reason: str


def likely_aliases(warehouse: Warehouse, wanted: Mapping[int, Mapping[str, Any]]) -> dict[int, list[Alias]]:
    """`wanted` has each entity's `name`, `language` and `label`. Suggestions are the most mentioned first."""
    if not wanted:
        return {}
    others = warehouse.rows(
        f"""SELECT entity, name, language, label, mentions FROM entity_names
        WHERE label IN {NAME_LABELS} AND (known OR mentions > 0)
            AND (known OR mentions > (SELECT count(*) // 500000 FROM resolved_keys))
        QUALIFY known OR row_number() OVER (PARTITION BY language ORDER BY mentions DESC, entity) <= {_COMPARED}
        ORDER BY mentions DESC, entity"""
    )
    by_sound, by_last_word = defaultdict(list), defaultdict(list)
    for other in others:
        by_sound[other["label"], _sound(_core(other["name"]))].append(other)
        if other["label"] == "PER" and " " in other["name"]:
            by_last_word[other["language"], other["name"].rpartition(" ")[2]].append(other)
    found = {}
    for entity, row in wanted.items():
        pairs = [(other, _reason(row, other)) for other in by_sound[row["label"], _sound(_core(row["name"]))]]
        bearers = by_last_word[row["language"], row["name"]] if row["label"] == "PER" else []
        if bearers and 2 * bearers[0]["mentions"] > sum(other["mentions"] for other in bearers):
            pairs.append((bearers[0], "full name"))
        aliases = {
            other["entity"]: Alias(entity_id(other["entity"]), other["name"], other["language"], reason)
            for other, reason in pairs
            if reason and other["entity"] != entity
        }
        found[entity] = list(aliases.values())[:_MOST]
    return found


def _reason(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> str | None:
    """The two names have the same consonants."""
    one, other = _core(ours["name"]), _core(theirs["name"])
    consonants = len(_sound(one))
    if ours["language"] != theirs["language"]:
        return "other language" if consonants >= 4 else None
    if one == other:
        return "longer or shorter form"
    return "similar spelling" if consonants >= 3 and SequenceMatcher(None, one, other).ratio() >= 0.85 else None


def _core(name: str) -> str:
    first, _, rest = name.partition(" ")
    return _core(rest) if rest and first in _KINDS else name


def _sound(name: str) -> str:
    return _REPEATS.sub(r"\1", name.translate(_SOUNDS)).replace(" ", "")
