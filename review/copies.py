"""Tells when a sentence is a near copy of an earlier one, such as the same formula with another number or name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain, pairwise

from ..text.keys import word_keys

_SHARED = 0.6  # of the two sentences' pairs of neighbouring words, as Dice's coefficient
_NUMBER = re.compile(r"\d+")


class Seen:
    def __init__(self, language: str, texts: Iterable[str] = ()) -> None:
        self._language = language
        self._sizes: list[int] = []
        self._holders: dict[tuple[str, str], list[int]] = defaultdict(list)
        for pairs in self._pairs(list(texts)):
            self._add(pairs)

    def copies(self, texts: list[str]) -> list[bool]:
        return [self._has(pairs) for pairs in self._pairs(texts)]

    def admit(self, text: str) -> bool:
        """Remembers a sentence, unless it is a near copy of one that is remembered."""
        (pairs,) = self._pairs([text])
        if is_new := not self._has(pairs):
            self._add(pairs)
        return is_new

    def _pairs(self, texts: list[str]) -> list[set[tuple[str, str]]]:
        lines = " \n ".join(" ".join(text.split()) for text in texts)
        keys = _NUMBER.sub("0", word_keys(lines, self._language)).split("\n") if texts else []
        return [set(pairwise(["", *line.split(), ""])) for line in keys]

    def _has(self, pairs: set[tuple[str, str]]) -> bool:
        shared = Counter(chain.from_iterable(self._holders.get(pair, ()) for pair in pairs))
        return any(2 * count >= _SHARED * (len(pairs) + self._sizes[other]) for other, count in shared.items())

    def _add(self, pairs: set[tuple[str, str]]) -> None:
        for pair in pairs:
            self._holders[pair].append(len(self._sizes))
        self._sizes.append(len(pairs))
