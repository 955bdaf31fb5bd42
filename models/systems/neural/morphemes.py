"""Splits inflections from words, where what is left is a more frequent word of unlabelled text."""

from collections.abc import Iterator, Sequence

import numpy as np

from ....text.compiled import find_all, index_of
from ....text.words import Words

_SHORTEST_STEM = 3
# In normal spelling: prefixes, and then suffixes.
AFFIXES = {
    # Tense and negation; plurals, comparison, the indefinite, possessives and persons.
    "fa": ("می نمی", "ها های هایی ان ات تر ترین ی ای یی گی اش ش مان تان شان ام یم ند اند"),
    # The same, with the definite, the additive and the postpositions.
    "ckb": ("دە نا نە", "ەکە کە ەکان کان ان ێک یەک ی یی ە یە دا ەوە وە یش ش تر ترین مان تان یان"),
}


def morphemes(words: Sequence[str], affixes: Sequence[str], known: np.ndarray) -> list[str]:
    """Each word with spaces between its morphemes. `known` has the hashes of words, most frequent first."""
    prefixes, suffixes = (each.split() for each in affixes)
    index = index_of(known)

    def ranks(stems: Sequence[str]) -> np.ndarray:
        found = find_all(index, Words.of("".join(f"{stem} " for stem in stems)).hashes)
        return np.where(found < 0, len(known), found)

    def cuts(stem: str) -> Iterator[tuple[str, str, str]]:
        yield from ((f"{each} ", stem[len(each) :], "") for each in prefixes if stem.startswith(each))
        yield from (("", stem[: -len(each)], f" {each}") for each in suffixes if stem.endswith(each))

    parts, best, unsettled = [("", word, "") for word in words], ranks(words), range(len(words))
    while tried := [(word, cut) for word in unsettled for cut in cuts(parts[word][1]) if len(cut[1]) >= _SHORTEST_STEM]:
        chosen = {}
        for (word, cut), rank in zip(tried, ranks([stem for _, (_, stem, _) in tried]), strict=True):
            if rank < best[word]:
                best[word], chosen[word] = rank, cut
        for word, (prefix, stem, suffix) in chosen.items():
            parts[word] = (parts[word][0] + prefix, stem, suffix + parts[word][2])
        unsettled = list(chosen)
    return ["".join(each) for each in parts]
