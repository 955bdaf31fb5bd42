"""Learns a vector for each word of unlabelled text, from the words that stand next to it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from gensim.models import FastText
from scipy import sparse
from sklearn.preprocessing import normalize as unit
from sklearn.utils.extmath import randomized_svd

from hewal.text.languages import find_language
from hewal.text.tokens import tokenise

_ZEROS = str.maketrans("123456789", "0" * 9)
_FASTTEXT = {
    "ckb": {"vector_size": 64, "epochs": 10, "min_n": 3, "max_n": 6},
    "fa": {"vector_size": 100, "epochs": 6, "min_n": 4, "max_n": 5},
}
_CONTEXT_WORDS, _SIZE = 10_000, 64


class Vectors(NamedTuple):
    words: list[str]  # most frequent first
    counts: np.ndarray
    vectors: np.ndarray


def cut(texts: Sequence[str], language: str) -> Iterator[tuple[str, ...]]:
    """Each sentence's words as the tagger sees them."""
    tokens = tokenise(texts, language)
    words = np.array(find_language(language).normalise(tokens.words).translate(_ZEROS).split(" "), object)
    return (tuple(words[tokens.word_ids[first:last]]) for first, last in pairwise(tokens.bounds))


def learn_vectors(texts: Sequence[str], language: str, seed: int) -> Vectors:
    """fastText knows a rare word by its letters. Counts of exact neighbours know a frequent word's grammar."""
    sentences = list(dict.fromkeys(cut(texts, language)))
    # One worker, because more would make the result vary.
    settings = {"sg": 1, "window": 2, "min_count": 2, "sample": 1e-4, "alpha": 0.05, "workers": 1, "bucket": 1_000_000}
    learned = FastText(sentences, seed=seed, **settings, **_FASTTEXT[language]).wv
    counted = dict(Counter(chain.from_iterable(sentences)).most_common())
    words, counts = list(counted), np.array(list(counted.values()))
    neighbours = unit(_by_neighbours(sentences, {word: number for number, word in enumerate(words)}, seed))
    trust = np.sqrt(np.minimum(1, counts / 10))[:, None]
    return Vectors(words, counts, unit(np.hstack([unit(learned[words]), neighbours * trust])).astype(np.float32))


def _by_neighbours(sentences: list[tuple[str, ...]], numbers: dict[str, int], seed: int) -> np.ndarray:
    """Positive mutual information with each frequent word at each distance, reduced by SVD."""
    edge = -1
    ids = np.array([each for words in sentences for each in (edge, edge, *map(numbers.get, words))])
    contexts = np.minimum(ids, _CONTEXT_WORDS) + 1
    at = np.flatnonzero(ids >= 0)
    shape, ones = (len(numbers), _CONTEXT_WORDS + 2), np.ones(len(at), np.float32)
    blocks = [
        sparse.csr_array((ones, (ids[at], contexts.take(at + step, mode="wrap"))), shape) for step in (-2, -1, 1, 2)
    ]
    pairs = sparse.hstack(blocks).tocoo()
    of_words, of_contexts = pairs.sum(axis=1), pairs.sum(axis=0) ** 0.75
    pairs.data = np.log(pairs.data * of_contexts.sum() / (of_words[pairs.row] * of_contexts[pairs.col])).clip(0)
    left, strengths, _ = randomized_svd(unit(pairs.tocsr()), _SIZE, n_iter=4, random_state=seed)
    return left * np.sqrt(strengths)
