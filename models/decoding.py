"""Scores a batch of tokens from a model's weights, and decodes it."""

from typing import NamedTuple

import numpy as np

from ..text.compiled import combine, kernel, part
from .chain import Chain, Lattice, forward_backward, span_probability, viterbi
from .features import REACH, WINDOW
from .lanes import LANES, load, store
from .weights import Weights, add_weights, may_have


class Batch(NamedTuple):
    word_ids: np.ndarray
    bounds: np.ndarray
    word_scores: np.ndarray  # WINDOW rows for each word, and for the edge of a sentence after the last
    pair_keys: np.ndarray  # [word, pair, side]
    pair_positions: np.ndarray  # [pair, side]
    token_scores: np.ndarray  # a row for each token, from a system that reads whole sentences; or no rows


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
    for token in range(length if len(batch.token_scores) else 0):
        for lane in range(0, lattice.scores.shape[1], LANES):
            sums = load(lattice.scores, token, lane) + load(batch.token_scores, first + token, lane)
            store(lattice.scores, token, lane, sums)
    for pair in range(np.uint64(len(batch.pair_positions))):
        left, right, count = batch.pair_positions[pair, 0], batch.pair_positions[pair, 1], 0
        for token in range(length):
            one, other = window[np.uint64(token + left)], window[np.uint64(token + right)]
            key = combine(batch.pair_keys[one, pair, 0], batch.pair_keys[other, pair, 1])
            lattice.keys[np.uint64(count)], lattice.targets[np.uint64(count), 0] = key, token
            count += may_have(sparse, key)
        add_weights(lattice.scores, sparse, lattice.keys, lattice.targets, count)


@kernel
def token_scores(batch: Batch, sparse: Weights, chain: Chain, lattice: Lattice) -> np.ndarray:
    scores = np.empty((len(batch.word_ids), len(chain.scores)), np.float32)
    for sentence in range(len(batch.bounds) - 1):
        first, length = batch.bounds[sentence], batch.bounds[sentence + 1] - batch.bounds[sentence]
        score_tokens(batch, sparse, chain, lattice, first, length)
        for token in range(length):
            for tag in range(scores.shape[1]):
                scores[first + token, tag] = lattice.scores[token, tag]
    return scores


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
