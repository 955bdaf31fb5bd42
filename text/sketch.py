"""Short signatures that tell when two articles are near copies."""

import numpy as np

from .compiled import combine, kernel
from .tokens import Texts, Tokens, tokenise
from .words import Words, normalise

SKETCH_SIZE = 16
_FEWEST_WORDS = 8
_EMPTY = 0xFFFFFFFF


def sketch(tokens: Tokens, words: Words) -> np.ndarray:
    """A MinHash of each text's runs of three tokens, or zeros where it is too short to tell.

    The share of equal columns in two rows estimates the texts' Jaccard similarity.
    """
    bounds = tokens.bounds[np.searchsorted(tokens.sentence_texts, np.arange(len(tokens.offsets)))]
    return _sketch(tokens.word_ids, words.hashes, bounds)


def sketch_texts(texts: Texts, language: str) -> np.ndarray:
    tokens = tokenise(texts, language)
    return sketch(tokens, normalise(tokens))


@kernel
def _sketch(word_ids: np.ndarray, hashes: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    sketches, least = np.zeros((len(bounds) - 1, SKETCH_SIZE), np.uint32), np.empty(SKETCH_SIZE, np.uint32)
    for text in range(len(bounds) - 1):
        if bounds[text + 1] - bounds[text] < _FEWEST_WORDS:
            continue
        least[:] = _EMPTY
        one, two = hashes[word_ids[bounds[text]]], hashes[word_ids[bounds[text] + 1]]
        for token in range(np.uint64(bounds[text] + 2), np.uint64(bounds[text + 1])):
            three = hashes[word_ids[token]]
            run = combine(combine(one, two), three)
            column = run % np.uint64(SKETCH_SIZE)
            least[column] = min(least[column], np.uint32(run >> np.uint64(33)))
            one, two = two, three
        for column in range(SKETCH_SIZE):
            # An empty column borrows the next, or all short texts would look alike.
            lender = column
            while least[lender] == _EMPTY:
                lender = (lender + 1) % SKETCH_SIZE
            sketches[text, column] = least[lender]
    return sketches
