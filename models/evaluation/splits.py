"""Ways to divide a corpus into sentences to train on and sentences to test on."""

import random
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple, Protocol

from ...errors import HewalError
from ..conll import Sentence
from ..examples import BLOCK


class InDocument(Protocol):
    @property
    def document(self) -> str | None: ...


class Split(NamedTuple):
    train: list[Sentence]
    test: list[Sentence]

    @property
    def repeats(self) -> int:
        """How many test sentences are in training word for word."""
        trained = {sentence.words for sentence in self.train}
        return sum(sentence.words in trained for sentence in self.test)


def folds(sentences: Sequence[Sentence], count: int, split: str = "blocks", seed: int = 0) -> list[Split]:
    """Each sentence is tested once. `blocks` keeps neighbours together; `sentences` shuffles them, as papers do."""
    tests: list[set[int]] = [set() for _ in range(count)]
    for unit in _shuffled_units(sentences, split, seed, at_least=count):
        min(tests, key=len).update(unit)
    return [_divide(sentences, test) for test in tests]


def holdout(sentences: Sequence[Sentence], share: float, split: str = "blocks", seed: int = 0) -> Split:
    """One split that tests on about this share of the sentences."""
    first, *others, _ = _shuffled_units(sentences, split, seed, at_least=2)
    test = set(first)
    for unit in others:
        if len(test) + len(unit) / 2 <= share * len(sentences):
            test.update(unit)
    return _divide(sentences, test)


def documents(sentences: Sequence[InDocument]) -> list[range]:
    """The positions of each run of sentences with the same `document`."""
    runs, start = [], 0
    for _, run in groupby(sentence.document for sentence in sentences):
        runs.append(range(start, start := start + len(list(run))))
    return runs


def units(sentences: Sequence[InDocument]) -> list[range]:
    """The articles, and blocks of the sentences that are in none."""
    runs = documents(sentences)
    return [unit for run in runs for unit in ([run] if sentences[run[0]].document else _blocks(run, BLOCK))]


def _shuffled_units(sentences: Sequence[Sentence], split: str, seed: int, at_least: int) -> list[range]:
    if len(sentences) < at_least:
        raise HewalError(f"The corpus has {len(sentences)} sentence(s), too few to divide into {at_least} parts.")
    everything = range(len(sentences))
    if split == "sentences":
        found = _blocks(everything, 1)
    elif split == "blocks":
        found = units(sentences)
        if len(found) < at_least:
            found = _blocks(everything, min(BLOCK, len(sentences) // at_least))
    else:
        raise HewalError(f"There is no split called {split!r}: use blocks or sentences.")
    random.Random(seed).shuffle(found)
    return found


def _blocks(run: range, size: int) -> list[range]:
    return [run[start : start + size] for start in range(0, len(run), size)]


def _divide(sentences: Sequence[Sentence], test: set[int]) -> Split:
    train = [sentence for index, sentence in enumerate(sentences) if index not in test]
    return Split(train, [sentences[index] for index in sorted(test)])
