"""What Hewal is measured against: sklearn-crfsuite as its tutorial uses it, and spaCy."""

import re
import time
from collections.abc import Sequence
from multiprocessing import get_context
from typing import Any

import sklearn_crfsuite

from hewal.models.conll import Sentence

_TOKENS, _SENTENCES = re.compile(r"[\w\u200c]+|[^\w\s]").findall, re.compile(r"(?<=[.!؟])\s+|\n").split
_model: Any = None  # forked workers inherit it, so loading isn't timed


def features(words: Sequence[str]) -> list[dict[str, Any]]:
    """The Sorani paper's."""
    rows = []
    for at, word in enumerate(words):
        row = {"bias": 1.0, "word": word, "digit": word.isdigit()}
        row |= {"prefix2": word[:2], "prefix3": word[:3], "suffix2": word[-2:], "suffix3": word[-3:]}
        for distance, name in ((-2, "word-2"), (-1, "word-1"), (1, "word+1"), (2, "word+2")):
            if 0 <= at + distance < len(words):
                row[name] = words[at + distance]
        rows.append(row)
    return rows


def _tag(text: str) -> int:
    return len(_model.predict([features(_TOKENS(sentence)) for sentence in _SENTENCES(text)]))


def crfsuite_seconds(corpus: Sequence[Sentence], texts: Sequence[str], cores: int) -> float:
    """Only the tagging is timed: not its start, its reading or any writing."""
    global _model
    _model = sklearn_crfsuite.CRF(c1=0.1, c2=0.1, max_iterations=40, all_possible_transitions=True)
    _model.fit([features(each.words) for each in corpus], [each.tags for each in corpus])
    with get_context("fork").Pool(cores) as pool:
        pool.map(_tag, texts[:100])
        start = time.perf_counter()
        pool.map(_tag, texts, 50)
        return time.perf_counter() - start


def spacy_seconds(labels: Sequence[str], texts: Sequence[str]) -> float:
    """spaCy's default CPU NER model on one core. It ships none for these languages, so the weights are untrained."""
    import spacy

    pipeline = spacy.blank("fa")
    ner = pipeline.add_pipe("ner")
    for label in labels:
        ner.add_label(label)
    pipeline.initialize()
    list(pipeline.pipe(texts[:5]))
    start = time.perf_counter()
    list(pipeline.pipe(texts, batch_size=32))
    return time.perf_counter() - start
