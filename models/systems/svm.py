"""The Sorani paper's support vector machine, which labels each token by itself."""

import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...text.compiled import combine, find_all, index_of
from ...text.tokens import Tokens
from ...text.words import Words
from ..clusters import NO_CLUSTERS
from ..corpus import Corpus
from ..examples import Example
from ..features import Features, keys_of_numbers
from ..recipes import PAPER
from ..training import calibration
from .jobs import Job
from .settings import Training
from .trained import Scorer, SystemTagger, Trained

_SHARPNESS = 3.0  # turns margins into scores that are near log-probabilities; it changes no label
_KINDS = ("[a-z]+", "a"), (r"[^\W\d_a]+", "x"), (r"\d+", "0")
_SYMBOL = re.compile(r"[^ax0]")


def train(examples: Sequence[Example], how: Training, _job: Job) -> Trained:
    def trained_on(chosen: Sequence[Example]) -> Trained:
        return _fit(Corpus(chosen, how.language), how.seed)

    model = trained_on(examples)
    if not how.calibrate:
        return model
    return replace(model, calibration=calibration(examples, lambda rest: SystemTagger(trained_on(rest))))


def _fit(corpus: Corpus, seed: int) -> Trained:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.preprocessing import MaxAbsScaler
    from sklearn.svm import LinearSVC

    tags, gold = corpus.numbered_tags()
    keys, values = map(
        np.column_stack, zip(*_features(list(PAPER.templates), corpus.tokens, corpus.words), strict=True)
    )
    vectoriser, scaler, machine = DictVectorizer(), MaxAbsScaler(), LinearSVC(random_state=seed)
    rows = (
        dict(zip(its[has != 0].tolist(), has[has != 0].tolist(), strict=True))
        for its, has in zip(keys, values, strict=True)
    )
    matrix = scaler.fit_transform(vectoriser.fit_transform(rows))
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        machine.fit(matrix, gold)
    weights = np.vstack([(machine.coef_ / scaler.scale_).T, machine.intercept_]) * _SHARPNESS
    if len(tags) == 2:  # scikit-learn then keeps only the second tag's side
        weights = np.hstack([-weights, weights])
    tensors = {"keys": np.array(vectoriser.feature_names_, np.uint64), "weights": weights.astype(np.float32)}
    shared = {
        "tags": tags,
        "transitions": np.zeros((len(tags),) * 2, np.float32),
        "common_words": corpus.common_words(),
    }
    return Trained("svm", {"templates": list(PAPER.templates)}, tensors, language=corpus.language, **shared)


def scorer(model: Trained) -> Scorer:
    index, weights = index_of(model.tensors["keys"]), model.tensors["weights"]

    def score(tokens: Tokens, words: Words) -> np.ndarray:
        scores = np.tile(weights[-1], (len(tokens.word_ids), 1))
        for keys, values in _features(model.settings["templates"], tokens, words):
            rows = find_all(index, keys)
            scores += weights[rows] * (values * (rows >= 0))[:, None]
        return scores

    return score


def _features(templates: Sequence[str], tokens: Tokens, words: Words) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each feature's key and value for every token."""
    for keys, position in Features(templates, NO_CLUSTERS, False).of_tokens(tokens, words, templates):
        yield combine(keys, np.uint64(position)), (keys != 0).astype(np.float32)
    shapes = "".join(f"{word} " for word in words.strings())
    for pattern, kind in _KINDS:
        shapes = re.sub(pattern, kind, shapes)
    symbols = np.array([bool(_SYMBOL.search(shape)) for shape in shapes.split(" ")[:-1]])
    nothing = np.zeros(len(words))
    own = {
        "shape": (Words.of(shapes).hashes, nothing + 1),
        "length": (nothing, words.lengths),
        "symbol": (nothing, symbols),
    }
    for name, (numbers, values) in own.items():
        yield keys_of_numbers(name, numbers)[tokens.word_ids], values.astype(np.float32)[tokens.word_ids]
