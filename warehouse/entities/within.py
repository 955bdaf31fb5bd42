"""The longer names that `--within` counts."""

from ..database import Warehouse
from ..literals import literal
from .clitics import GRAMMARS
from .names import NAME_LABELS, name_key, name_words


def longer_names(warehouse: Warehouse, entity: int, label: str) -> list[int]:
    """Entities whose names contain this one as whole words: پارێزگای هەولێر (Erbil governorate) for هەولێر."""
    keys: dict[str, set[str]] = {}
    live = "status IS DISTINCT FROM 'rejected'"
    for row in warehouse.rows(f"SELECT language, bare_key FROM resolved_keys WHERE entity = {entity} AND {live}"):
        keys.setdefault(row["language"], set()).add(row["bare_key"])
    labels = NAME_LABELS if label == "PER" else ("LOC", "ORG", label)  # a surname may be a place's name
    longer: set[int] = set()
    for language in keys.keys() & GRAMMARS.keys():
        shortest = [key for key in keys[language] if not any(other in key for other in keys[language] - {key})]
        rows = warehouse.rows(
            f"""SELECT entity, surface FROM resolved_keys WHERE language = '{language}' AND mentions > 0 AND {live}
            AND label IN {labels} AND ({" OR ".join(f"contains(bare_key, {literal(key)})" for key in shortest)})"""
        )
        for row, words in zip(rows, name_words([row["surface"] for row in rows], language), strict=True):
            if _has_words(words, keys[language], language):
                longer.add(row["entity"])
    return sorted(longer - {entity})


def _has_words(words: list[str], keys: set[str], language: str) -> bool:
    grammar = GRAMMARS[language]
    for start, first in enumerate(words):
        if any(key.startswith(first) or first.startswith(key) for key in keys):
            for end in range(start + 1, len(words) + 1):
                run = name_key(" ".join(words[start:end]), language)
                if run in keys or keys.intersection(grammar.stems(run)):
                    return True
    return False
