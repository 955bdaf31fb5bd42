"""Chooses the sentences that would teach a model most for the time that they take."""

import heapq
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..models.tagger import Tagger
from ..text.tokens import tokenise
from ..text.words import normalise
from .copies import Seen

_FREQUENT = 10  # uses; more would favour sentences for their conjunctions


class Rule(NamedTuple):
    overhead: int = 5  # what a sentence costs beyond its length, in tokens
    repeat: float = 0.3  # what a doubtful word is still worth each time that an earlier choice has it
    frequency: float = 0.5  # a word counts as its number of uses to this power
    power: float = 1.0  # of each doubt; below 1, many slight doubts outweigh one grave one


RULE = Rule()


def choose(tagger: Tagger, texts: Sequence[str], count: int, seen: Seen, rule: Rule = RULE) -> list[int]:
    """The positions of up to `count` sentences, best first: those with the most doubt for each token to read.

    The doubt about a word is the chance that its likeliest tag is wrong. It counts for more if the word is frequent,
    and for less once a sentence has been chosen for that word, which is what gives variety.
    """
    if not texts:
        return []
    tokens = tokenise(texts, tagger.language, split=False)
    words = normalise(tokens)
    doubt = (1 - tagger.explain(tokens, words).marginals.max(axis=1)).clip(min=0) ** rule.power
    _, spellings = np.unique(words.hashes, return_inverse=True)
    word_ids = spellings[tokens.word_ids]
    worth = np.bincount(word_ids).clip(max=_FREQUENT).astype(float) ** rule.frequency
    parts: dict[int, tuple[int, int]]
    parts = dict(zip(tokens.sentence_texts.tolist(), pairwise(tokens.bounds.tolist()), strict=True))

    def value(position: int) -> float:
        first, end = parts[position]
        return float(doubt[first:end] @ worth[word_ids[first:end]]) / (end - first + rule.overhead)

    # Values only ever fall, so just the best is worked out again.
    heap, chosen = sorted((-value(position), position) for position in parts), []
    while heap and len(chosen) < count:
        _, position = heapq.heappop(heap)
        if heap and (current := (-value(position), position)) > heap[0]:
            heapq.heappush(heap, current)
        elif seen.admit(texts[position]):
            chosen.append(position)
            first, end = parts[position]
            worth[word_ids[first:end][doubt[first:end] > doubt[first:end].mean()]] *= rule.repeat
    return chosen
