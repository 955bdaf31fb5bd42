"""Scores a batch of tokens from a model's weights, and decodes it."""

from typing import NamedTuple

import numpy as np

from ..text.compiled import Index, combine, find, kernel, part
from .chain import Chain, Lattice, forward_backward, span_probability, viterbi
from .features import REACH, WINDOW
from .lanes import LANES, load, store


class Weights(NamedTuple):
    """A row of weights for each feature, sorted by key so that a word's window positions are neighbours."""

    lookup: Index
    positions: np.ndarray  # in the window
    rows: np.ndarray


class Batch(NamedTuple):
    word_ids: np.ndarray
    bounds: np.ndarray
    word_scores: np.ndarray  # WINDOW rows for each word, and for the edge of a sentence after the last
    pair_keys: np.ndarray  # [word, pair, side]
    pair_positions: np.ndarray  # [pair, side]


@part
def _add_row(target: np.ndarray, row: int, source: np.ndarray, source_row: int) -> None:
    for lane in range(0, target.shape[1], LANES):
        store(target, row, lane, load(target, row, lane) + load(source, source_row, lane))


@part
def _add_weights(scores: np.ndarray, token: int, sparse: Weights, key: np.uint64) -> None:
    row = find(sparse.lookup, key)
    if row >= 0:
        _add_row(scores, token, sparse.rows, row)


@kernel
def score_words(weights: Weights, keys: np.ndarray) -> np.ndarray:
    """Sums the weights of each word's features, keys[feature, word], for each position that it can have in a window."""
    scores = np.zeros((keys.shape[1] * WINDOW, weights.rows.shape[1]), np.float32)
    for word in range(keys.shape[1]):
        for feature in range(len(keys)):
            row = find(weights.lookup, keys[feature, word])
            while 0 <= row < len(weights.rows) and weights.lookup.keys[row] == keys[feature, word]:
                _add_row(scores, word * WINDOW + weights.positions[row], weights.rows, row)
                row += 1
    return scores


@part
def score_tokens(batch: Batch, sparse: Weights, chain: Chain, lattice: Lattice, first: int, length: int) -> None:
    edge, window = len(batch.pair_keys) - 1, lattice.window
    for at in range(length + 2 * REACH):
        window[at] = batch.word_ids[first + at - REACH] if REACH <= at < length + REACH else edge
    for token in range(length):
        for lane in range(0, lattice.scores.shape[1], LANES):
            sums = load(chain.padding, 0, lane)
            for position in range(WINDOW):
                word = np.int64(window[np.uint64(token + position)])
                sums = sums + load(batch.word_scores, word * WINDOW + position, lane)
            store(lattice.scores, token, lane, sums)
    for pair in range(np.uint64(len(batch.pair_positions))):
        left, right = batch.pair_positions[pair, 0], batch.pair_positions[pair, 1]
        for token in range(length):
            one, other = window[np.uint64(token + left)], window[np.uint64(token + right)]
            key = combine(batch.pair_keys[one, pair, 0], batch.pair_keys[other, pair, 1])
            _add_weights(lattice.scores, token, sparse, key)


@kernel
def decode(batch: Batch, sparse: Weights, chain: Chain, lattice: Lattice, names: np.ndarray, odds: np.ndarray) -> int:
    """Fills each name's sentence, first token, end token and label, and its probability. Counts them."""
    count = 0
    for sentence in range(len(batch.bounds) - 1):
        first, length = batch.bounds[sentence], batch.bounds[sentence + 1] - batch.bounds[sentence]
        score_tokens(batch, sparse, chain, lattice, first, length)
        viterbi(chain, lattice, length)
        earlier, path = count, lattice.path
        for token in range(length):
            label = chain.labels[path[token]]
            if label >= 0:
                if token == 0 or not chain.continues[path[token - 1], path[token]]:
                    names[count, 0], names[count, 1], names[count, 3] = sentence, first + token, label
                    count += 1
                names[count - 1, 2] = first + token + 1
        if count > earlier:
            forward_backward(chain, lattice, length, names[count - 1, 2] - first, names[earlier, 2] - first)
        for name in range(earlier, count):
            start, end = names[name, 1] - first, names[name, 2] - first
            odds[name] = span_probability(chain, lattice, length, start, end, names[name, 3])
    return count


@kernel
def explain(batch: Batch, sparse: Weights, chain: Chain, lattice: Lattice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each token's best tag and its marginals, and the probability of each sentence's best labelling."""
    tags = len(chain.scores)
    paths, marginals = np.empty(len(batch.word_ids), np.int64), np.empty((len(batch.word_ids), tags))
    certainty = np.ones(len(batch.bounds) - 1)
    for sentence in range(len(batch.bounds) - 1):
        first, length = batch.bounds[sentence], batch.bounds[sentence + 1] - batch.bounds[sentence]
        score_tokens(batch, sparse, chain, lattice, first, length)
        viterbi(chain, lattice, length)
        forward_backward(chain, lattice, length, length, 0)
        for token in range(length):
            best = lattice.path[token]
            paths[first + token] = best
            step = chain.odds[lattice.path[token - 1], best] if token else 1.0
            certainty[sentence] *= step * lattice.odds[token, best] / lattice.forward_scale[token]
            whole = 0.0
            for tag in range(tags):
                both = np.float64(lattice.forward[token, tag]) * lattice.backward[token, tag] / lattice.odds[token, tag]
                marginals[first + token, tag], whole = both, whole + both
            for tag in range(tags):
                marginals[first + token, tag] /= whole
    return paths, marginals, certainty
