"""BIO tags: the spellings that corpora use for them, and the names that they mark."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from .examples import Span

_SPELLINGS = {
    "PER": "PERS PERSON",
    "LOC": "LOCATION GPE",
    "ORG": "ORGANISATION ORGANIZATION",
    "DATE": "DAT",
    "TIME": "TIM",
    "MONEY": "MON",
    "PERCENT": "PCT PERCENTAGE",
    "MISC": "MISCELLANEOUS",
    # No model has these, but other Farsi corpora do. Any other label is taken for a typing mistake.
    "EVENT": "EVE EVT EVN",
    "FACILITY": "FAC",
    "PRODUCT": "PRO PROD",
    "GROUP": "GRP POG NORP NAT",
    "CORPORATION": "CORP",
    "WORK": "CW WORK_OF_ART",
}
_LABELS = {spelling: label for label, others in _SPELLINGS.items() for spelling in (label, *others.split())}
_TAG = re.compile(r"(?:([BIESLU])[-_\N{EN DASH}])?(\w+)")
_POSITIONS = {"B": "B", "S": "B", "U": "B"}


@lru_cache(maxsize=1024)
def read_tag(spelling: str) -> str | None:
    """`B_DAT` is `B-DATE`; BIOES, BILOU and bare labels become BIO. None if this is no tag."""
    spelling = spelling.strip().upper()
    if spelling == "O":
        return "O"
    found = _TAG.fullmatch(spelling)
    if not found or found[2] not in _LABELS:
        return None
    return f"{_POSITIONS.get(found[1], 'I')}-{_LABELS[found[2]]}"


def phrases(tags: Sequence[str]) -> list[Span]:
    """The names, counted in tokens. As in conlleval, an I- tag that continues nothing starts a name."""
    found: list[Span] = []
    for index, tag in enumerate(tags):
        if tag == "O":
            continue
        if tag[0] == "I" and found and found[-1].end == index and found[-1].label == tag[2:]:
            found[-1] = found[-1]._replace(end=index + 1)
        else:
            found.append(Span(index, index + 1, tag[2:]))
    return found


def bio_tags(names: Iterable[Span], length: int) -> tuple[str, ...]:
    """The reverse of `phrases`."""
    tags = ["O"] * length
    for start, end, label in names:
        tags[start:end] = [f"B-{label}"] + [f"I-{label}"] * (end - start - 1)
    return tuple(tags)


def in_order(tags: Iterable[str]) -> list[str]:
    """The distinct tags as models list them. Decoding is quickest with O first."""
    return sorted(set(tags), key=lambda tag: (tag != "O", tag))
