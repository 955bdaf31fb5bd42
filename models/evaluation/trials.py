"""Trains on one side of a split and answers the other, with several splits at once."""

from collections.abc import Collection, Sequence
from concurrent.futures import BrokenExecutor
from typing import NamedTuple

from joblib import Parallel, cpu_count, delayed
from tqdm import tqdm

from ...errors import HewalError
from ...text.keys import entity_keys
from ..conll import Sentence, as_printed
from ..tags import phrases
from .answers import Answer, TextTagger, answer
from .splits import Split
from .systems import Training, find_system


class Trial(NamedTuple):
    language: str
    answers: list[Answer]
    seen: frozenset[str] | None  # the entity keys of the names in training, where those are known

    def only(self, labels: Collection[str]) -> "Trial":
        return self._replace(answers=[each.only(labels) for each in self.answers])


def try_tagger(tagger: TextTagger, split: Split, language: str, *, raw: bool) -> Trial:
    """Tests a tagger that is already trained. `split.train` is what it learned from, or empty if that isn't known."""
    return Trial(language, answer(tagger, split.test, raw=raw), _names(split.train, language) if split.train else None)


def run_trials(
    splits: Sequence[Split], training: Training, *, raw: bool, workers: int | None = None, progress: bool = False
) -> list[Trial]:
    """One trial for each split, in order. The results don't depend on `workers`."""
    find_system(training.system)
    if len(splits) == 1:
        return [_trial(splits[0], training, raw, progress)]
    # Processes, because CRFsuite holds the GIL.
    pool = Parallel(min(workers or cpu_count(), len(splits)), return_as="generator")
    trials = pool(delayed(_trial)(split, training, raw, False) for split in splits)
    try:
        return [each for each in tqdm(trials, "Folds", len(splits), unit="fold", disable=not progress) if each]
    except BrokenExecutor:
        raise HewalError("A fold's process was killed, probably for lack of memory: try fewer --workers.") from None


def _trial(split: Split, training: Training, raw: bool, progress: bool) -> Trial:
    tagger = training.run([as_printed(sentence) for sentence in split.train], progress=progress)
    return try_tagger(tagger, split, training.language, raw=raw)


def _names(sentences: Sequence[Sentence], language: str) -> frozenset[str]:
    names = {" ".join(each.words[start:end]) for each in sentences for start, end, _ in phrases(each.tags)}
    return frozenset(entity_keys(list(names), language))
