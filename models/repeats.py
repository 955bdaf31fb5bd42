"""Finds a name again where its text repeats it in a context that the CRF alone found too weak."""

from collections.abc import Sequence

import numpy as np

from ..text.compiled import kernel, number, part
from ..text.tokens import Tokens
from ..text.words import Words
from .calibration import calibrated
from .chain import Chain, Lattice, forward_backward, span_probability
from .decoding import Batch, score_tokens
from .found import END, LABEL, SENTENCE, START
from .weights import Weights

_NEVER, _WHOLE, _ALSO_LAST_WORD = range(3)
_REPEATS = {"LOC": _WHOLE, "ORG": _WHOLE, "PER": _ALSO_LAST_WORD}
_SURE = 0.6  # a name that is less likely isn't looked for
_KEPT = 4  # names to a first word, which keeps the search linear


def with_repeats(
    names: np.ndarray,
    odds: np.ndarray,
    tokens: Tokens,
    words: Words,
    labels: Sequence[str],
    bonus: float,
    decoder: tuple[Batch, Weights, Chain, Lattice],
) -> tuple[np.ndarray, np.ndarray]:
    """Adds each repeat that is more likely than not once `bonus` is added to its log-odds."""
    kinds = np.array([_REPEATS.get(label, _NEVER) for label in labels])[names[:, LABEL]] * (odds >= _SURE)
    repeats = _find(names, kinds, tokens.word_ids, number(words.hashes)[0], tokens.bounds, tokens.sentence_texts)
    chances = calibrated(_probabilities(*decoder, repeats), 1.0, bonus)
    names, odds = np.concatenate([names, repeats[chances > 0.5]]), np.append(odds, chances[chances > 0.5])
    order = np.argsort(names[:, START], kind="stable")
    return names[order], odds[order]


@part
def _same(word_ids: np.ndarray, spellings: np.ndarray, one: int, other: int, length: int) -> bool:
    at = 0
    while at < length and spellings[word_ids[one + at]] == spellings[word_ids[other + at]]:
        at += 1
    return at == length


@part
def _remember(known: np.ndarray, word_ids: np.ndarray, spellings: np.ndarray, text_start: int, start: int, end: int,
              label: int) -> None:  # fmt: skip
    word = spellings[word_ids[start]]
    for slot in range(_KEPT):
        other, length = known[word, slot, 0], known[word, slot, 1]
        if other < text_start:
            known[word, slot, 0], known[word, slot, 1], known[word, slot, 2] = start, end - start, label
            return
        if length == end - start and _same(word_ids, spellings, start, other, length):
            return


@kernel
def _find(names: np.ndarray, kinds: np.ndarray, word_ids: np.ndarray, spellings: np.ndarray, bounds: np.ndarray,
          texts: np.ndarray) -> np.ndarray:  # fmt: skip
    """The runs of tokens outside names that spell a name of the same text, laid out as `names` is."""
    known = np.full((len(spellings), _KEPT, 3), -1, np.int32)  # by first word: start, length and label
    last_text = np.full(len(spellings), -1, np.int32)  # small enough to stay in the processor's cache
    found, count = np.empty((len(word_ids), 4), np.int32), 0
    remembered = upcoming = text_start = 0
    for sentence in range(len(texts)):
        text = texts[sentence]
        if sentence == 0 or text != texts[sentence - 1]:
            text_start = bounds[sentence]
            while remembered < len(names) and texts[names[remembered, SENTENCE]] == text:
                start, end, label = names[remembered, START], names[remembered, END], names[remembered, LABEL]
                for kind in range(kinds[remembered]):
                    begin = end - 1 if kind else start
                    _remember(known, word_ids, spellings, text_start, begin, end, label)
                    last_text[spellings[word_ids[begin]]] = text
                remembered += 1
        at, limit = np.int64(bounds[sentence]), np.int64(bounds[sentence + 1])
        while at < limit:
            named = upcoming < len(names) and names[upcoming, SENTENCE] == sentence
            free_to = np.int64(names[upcoming, START]) if named else limit
            while at < free_to:
                word, longest = spellings[word_ids[np.uint64(at)]], 0
                if last_text[word] == text:
                    for slot in range(_KEPT):
                        other, length = known[word, slot, 0], known[word, slot, 1]
                        fits = other >= text_start and longest < length <= free_to - at
                        if fits and _same(word_ids, spellings, at, other, length):
                            found[count, SENTENCE], found[count, START], found[count, END] = sentence, at, at + length
                            found[count, LABEL], longest = known[word, slot, 2], length
                at, count = at + max(longest, 1), count + (longest > 0)
            if named:
                at, upcoming = np.int64(names[upcoming, END]), upcoming + 1
    return found[:count]


@kernel
def _probabilities(batch: Batch, sparse: Weights, chain: Chain, lattice: Lattice, spans: np.ndarray) -> np.ndarray:
    probabilities = np.empty(len(spans), np.float32)
    for row in range(len(spans)):
        sentence = spans[row, SENTENCE]
        first, length = batch.bounds[sentence], batch.bounds[sentence + 1] - batch.bounds[sentence]
        start, end = spans[row, START] - first, spans[row, END] - first
        if row == 0 or sentence != spans[row - 1, SENTENCE]:
            score_tokens(batch, sparse, chain, lattice, first, length)
            forward_backward(chain, lattice, length, length, end)
        probabilities[row] = span_probability(chain, lattice, length, start, end, spans[row, LABEL])
    return probabilities
