"""Trains on one side of a split and answers the other, with several splits at once."""

import tempfile
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
from joblib import Parallel, cpu_count, delayed, parallel_config
from tqdm import tqdm

from ...errors import HewalError
from ...text.keys import entity_keys
from ..conll import Sentence, as_printed
from ..opening import tagger_of
from ..systems import SYSTEMS
from ..systems.jobs import Job, check_installed
from ..systems.settings import Training
from ..tags import phrases
from .answers import Answer, TextTagger, answer
from .nsurl import Baseline
from .splits import Split


class Trial(NamedTuple):
    language: str
    answers: list[Answer]
    seen: frozenset[str] | None  # the entity keys of the names in training, where those are known
    # Processor time, summed over threads, which other work on the machine hardly changes.
    training_seconds: float = 0.0
    tagging_seconds: float = 0.0

    def only(self, labels: Collection[str]) -> "Trial":
        return self._replace(answers=[each.only(labels) for each in self.answers])


def try_tagger(tagger: TextTagger, split: Split, language: str, *, raw: bool) -> Trial:
    """Tests a tagger that is already trained. `split.train` is what it learned from, or empty if that isn't known."""
    answer(tagger, split.test[:1], raw=raw)  # loads its kernels
    timed = _Timed(tagger)
    answers, seen = answer(timed, split.test, raw=raw), _names(split.train, language) if split.train else None
    return Trial(language, answers, seen, tagging_seconds=timed.seconds)


def run_trials(
    splits: Sequence[Split],
    training: Training,
    *,
    raw: bool,
    workers: int | None = None,
    progress: bool = False,
    work: Path | None = None,
) -> list[Trial]:
    """One trial for each split, in order. Models and checkpoints are kept in `work`, and found there again."""
    if work is None:
        with tempfile.TemporaryDirectory() as folder:
            return run_trials(splits, training, raw=raw, workers=workers, progress=progress, work=Path(folder))
    check_installed(training)
    # An encoder fills the cores by itself, and several at once would fill the memory.
    if len(splits) == 1 or any("encoder" in SYSTEMS[part.system].settings for part in training.parts()):
        return [_trial(split, training, raw, progress, work) for split in splits]
    # Processes, because CRFsuite holds the GIL. With one thread each, the results don't depend on their number.
    with parallel_config("loky", inner_max_num_threads=1):
        pool = Parallel(min(workers or cpu_count(), len(splits)), return_as="generator")
    trials = pool(delayed(_trial)(split, training, raw, False, work) for split in splits)
    try:
        return [each for each in tqdm(trials, "Folds", len(splits), unit="fold", disable=not progress) if each]
    except BrokenExecutor:
        raise HewalError("A fold's process was killed, probably for lack of memory: try fewer --workers.") from None


def _trial(split: Split, training: Training, raw: bool, progress: bool, work: Path) -> Trial:
    examples, started = [as_printed(sentence) for sentence in split.train], time.process_time()
    if training.system == "baseline":
        tagger, seconds = Baseline(examples), time.process_time() - started
    else:
        job = Job(training, examples, work, progress)
        tagger, seconds = tagger_of(job.run()), job.seconds
    return try_tagger(tagger, split, training.language, raw=raw)._replace(training_seconds=seconds)


class _Timed:
    def __init__(self, tagger: TextTagger) -> None:
        self._tagger, self.seconds = tagger, 0.0

    def tag_many(self, texts: Sequence[str]) -> pa.Table:
        return self._time(self._tagger.tag_many, texts)

    def tag_sentences(self, texts: Sequence[str]) -> pa.Table:
        return self._time(self._tagger.tag_sentences, texts)

    def _time(self, tag: Callable[[Sequence[str]], pa.Table], texts: Sequence[str]) -> pa.Table:
        started = time.process_time()
        table = tag(texts)
        self.seconds += time.process_time() - started
        return table


def _names(sentences: Sequence[Sentence], language: str) -> frozenset[str]:
    names = {" ".join(each.words[start:end]) for each in sentences for start, end, _ in phrases(each.tags)}
    return frozenset(entity_keys(list(names), language))
