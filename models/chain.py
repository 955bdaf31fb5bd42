"""Viterbi and forward-backward over one sentence. CRFsuite's own tagger is the definition that they must match.

Every matrix has a row for each token or tag, and a column for each tag, padded to a multiple of sixteen.
"""

from typing import Any, NamedTuple

import numpy as np

from ..text.compiled import part
from .features import WINDOW
from .lanes import LANES, aligned, exp, first_equal, larger, largest, load, splat, store, total

_NEVER = -1e9


class Chain(NamedTuple):
    """A model's transitions, in each form that decoding needs."""

    scores: np.ndarray  # [from, to]
    scores_into: np.ndarray  # [to, from]
    into_outside: np.ndarray  # its first row, which is O's
    odds: np.ndarray  # exp(scores)
    odds_into: np.ndarray
    odds_within: np.ndarray  # only the transitions that continue a name
    odds_across: np.ndarray  # all the others
    continues: np.ndarray
    labels: np.ndarray  # for each tag, its label's number, or -1 for O
    of_label: np.ndarray  # for each label, 1 in the lanes of its tags
    padding: np.ndarray  # one row: added to a token's scores, it rules out the lanes that have no tag


class Lattice(NamedTuple):
    """Working memory for one sentence."""

    window: np.ndarray  # its word ids, with the edge's before and after
    scores: np.ndarray
    best: np.ndarray
    path: np.ndarray
    odds: np.ndarray  # exp(scores), scaled to a maximum of 1
    forward: np.ndarray  # rows sum to 1, having been divided by `forward_scale`
    forward_scale: np.ndarray
    backward: np.ndarray  # includes the token's own odds; rows sum to 1
    spare: np.ndarray
    keys: np.ndarray  # of the word pairs that may have weights
    targets: np.ndarray


def padded(matrix: np.ndarray, filler: float = 0.0) -> np.ndarray:
    wide = aligned(len(matrix), -(-matrix.shape[1] // LANES) * LANES)
    wide[:, : matrix.shape[1]], wide[:, matrix.shape[1] :] = matrix, filler
    return wide


def chain_of(tags: list[str], labels: list[str], transitions: np.ndarray) -> Chain:
    """As in conlleval, a tag that continues nothing starts a name."""
    continues = np.array([[b == f"I-{a[2:]}" for b in tags] for a in tags])
    numbers = np.array([labels.index(tag[2:]) if tag != "O" else -1 for tag in tags])
    odds = np.exp(transitions)
    return Chain(
        *(padded(transitions, _NEVER), padded(transitions.T, _NEVER), padded(transitions.T[:1], _NEVER)),
        *(padded(odds), padded(odds.T), padded(odds * continues), padded(odds * ~continues)),
        continues,
        numbers,
        padded(np.arange(len(labels))[:, None] == numbers),
        padded(np.zeros((1, len(tags))), _NEVER),
    )


def lattice_for(chain: Chain, longest: int) -> Lattice:
    scores, best, odds, forward, backward, spare = aligned(6 * longest, chain.scores.shape[1]).reshape(6, longest, -1)
    window, path, scale = (
        np.empty(longest + WINDOW, np.uint32),
        np.empty(longest, np.int64),
        np.empty(longest, np.float32),
    )
    pairs = np.empty(longest, np.uint64), np.empty((longest, 2), np.int64)
    return Lattice(window, scores, best, path, odds, forward, scale, backward, spare, *pairs)


@part
def viterbi(chain: Chain, lattice: Lattice, length: int) -> None:
    """Fills `path` from `scores`."""
    best, tags, width = lattice.best, np.uint64(len(chain.scores)), chain.scores.shape[1]
    for lane in range(0, width, LANES):
        store(best, 0, lane, load(lattice.scores, 0, lane))
    for token in range(1, length):
        before = np.uint64(token - 1)
        for lane in range(0, width, LANES):
            one = two = three = splat(_NEVER)
            for tag in range(tags):
                one, two, three = two, three, larger(one, splat(best[before, tag]) + load(chain.scores, tag, lane))
            top = larger(larger(one, two), three)
            # Scores are kept relative to the first tag's, so that long sentences lose no precision.
            store(best, token, lane, top + (load(lattice.scores, token, lane) + splat(-best[before, 0])))
    lattice.path[length - 1] = _best_tag(best, length - 1, chain.padding, 0)
    for token in range(length - 2, -1, -1):
        # Most tokens are O. Naming its row lets the processor run ahead without waiting for the last answer.
        if lattice.path[token + 1] == 0:
            lattice.path[token] = _best_tag(best, token, chain.into_outside, 0)
        else:
            lattice.path[token] = _best_tag(best, token, chain.scores_into, lattice.path[token + 1])


@part
def _best_tag(best: np.ndarray, token: int, bonus: np.ndarray, row: int) -> int:
    winner, top = 0, np.float32(-np.inf)
    for lane in range(0, best.shape[1], LANES):
        scores = load(best, token, lane) + load(bonus, row, lane)
        score = largest(scores)
        if score > top:
            winner, top = lane + first_equal(scores, splat(score)), score
    return winner


@part
def _through(source: np.ndarray, row: int, matrix: np.ndarray, lane: int) -> Any:
    """Sixteen lanes of source[row] @ matrix. Three running sums keep the processor from waiting on one."""
    one = two = three = splat(0.0)
    at = np.uint64(row)
    for tag in range(np.uint64(len(matrix))):
        one, two, three = two, three, one + splat(source[at, tag]) * load(matrix, tag, lane)
    return one + two + three


@part
def _advance(target: np.ndarray, token: int, previous: int, matrix: np.ndarray, odds: np.ndarray) -> np.float32:
    """One step in either direction, from no token if `previous` is negative. Returns the sum that it divided by."""
    sums = splat(0.0)
    for lane in range(0, odds.shape[1], LANES):
        arriving = _through(target, previous, matrix, lane) if previous >= 0 else splat(1.0)
        store(target, token, lane, arriving * load(odds, token, lane))
        sums = sums + load(target, token, lane)
    scale = total(sums)
    for lane in range(0, odds.shape[1], LANES):
        store(target, token, lane, load(target, token, lane) * splat(np.float32(1) / scale))
    return scale


@part
def forward_backward(chain: Chain, lattice: Lattice, length: int, forward_to: int, backward_to: int) -> None:
    """Fills `forward` before one token and `backward` from another on, which is all that names between them need."""
    width = chain.scores.shape[1]
    for token in range(length):
        top = load(lattice.scores, token, 0)
        for lane in range(LANES, width, LANES):
            top = larger(top, load(lattice.scores, token, lane))
        shift = splat(-largest(top))
        for lane in range(0, width, LANES):
            store(lattice.odds, token, lane, exp(load(lattice.scores, token, lane) + shift))
    # The two passes don't depend on each other, so the processor overlaps them.
    for step in range(max(forward_to, length - backward_to)):
        if step < forward_to:
            lattice.forward_scale[step] = _advance(lattice.forward, step, step - 1, chain.odds, lattice.odds)
        token = length - 1 - step
        if token >= backward_to:
            _advance(lattice.backward, token, token + 1 if step else -1, chain.odds_into, lattice.odds)


@part
def _onward(source: np.ndarray, row: int, matrix: np.ndarray, lattice: Lattice, token: int, length: int) -> np.float32:
    """The weight of all paths that go from source[row] through `matrix` to `token`, and on to the end."""
    sums = splat(0.0)
    for lane in range(0, source.shape[1], LANES):
        if token < length:
            sums = sums + _through(source, row, matrix, lane) * load(lattice.backward, token, lane)
        else:
            sums = sums + load(source, row, lane)
    return total(sums)


@part
def span_probability(chain: Chain, lattice: Lattice, length: int, start: int, end: int, label: int) -> np.float32:
    """The probability of all labellings in which tokens `start` to `end` are one whole name with this label."""
    inside = lattice.spare
    for token in range(start, end):
        for lane in range(0, inside.shape[1], LANES):
            if token > start:
                arriving = _through(inside, token - 1, chain.odds_within, lane)
            else:
                arriving = _through(lattice.forward, token - 1, chain.odds_across, lane) if token else splat(1.0)
                arriving = arriving * load(chain.of_label, label, lane)
            scale = splat(np.float32(1) / lattice.forward_scale[token])
            store(inside, token, lane, arriving * load(lattice.odds, token, lane) * scale)
    whole = _onward(inside, end - 1, chain.odds_across, lattice, end, length)
    return whole / _onward(lattice.forward, end - 1, chain.odds, lattice, end, length)
