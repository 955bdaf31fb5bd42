"""Fits a CRF with sklearn-crfsuite, and turns its weights into a model for the fast tagger."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pycrfsuite
import sklearn_crfsuite
from tqdm import tqdm

from ..errors import HewalError
from ..text.compiled import number
from ..text.languages import find_language
from ..text.tokens import Tokens, tokenise
from ..text.words import normalise
from .clusters import NO_CLUSTERS, Clusters
from .crf import Crf
from .examples import Example
from .features import Features
from .folders import shipped_folder
from .names import NameList
from .recipes import PAPER, SHIPPED, Recipe
from .tagger import Tagger


def train(examples, language, recipe="shipped", *, seed=0, progress=False, calibrate=True, clusters=None) -> Tagger:
    language = find_language(language).code
    recipe = recipe if isinstance(recipe, Recipe) else {"paper": PAPER, "shipped": SHIPPED[language]}[recipe]
    features = Features(recipe.templates, clusters or NO_CLUSTERS, NameList.of({}), recipe.masks_digits)
    tokens = tokenise([example.text for example in examples], language)
    attributes = Attributes.of(list(features.of_tokens(tokens, normalise(tokens))))
    with tempfile.TemporaryDirectory() as folder:
        fitted = fit(attributes, tags_of(examples, tokens, recipe.bioes), tokens.bounds, recipe, Path(folder), progress)
        return Tagger(crf_of(fitted, attributes, language, features))


def tags_of(examples: Sequence[Example], tokens: Tokens, bioes: bool) -> list[str]:
    """A token that a span touches belongs to it. A name that crosses a sentence end becomes two."""
    spans, tags = tokens.token_characters(), ["O"] * len(tokens.word_ids)
    for text, (first, last) in zip(tokens.sentence_texts.tolist(), pairwise(tokens.bounds.tolist()), strict=True):
        for name in examples[text].spans:
            start = first + int(np.searchsorted(spans[first:last, 1], name.start, "right"))
            end = first + int(np.searchsorted(spans[first:last, 0], name.end))
            if start < end:
                places = "B" + "I" * (end - start - 1)
                places = ("S" if places == "B" else places[:-1] + "E") if bioes else places
                tags[start:end] = [f"{place}-{name.label}" for place in places]
    return tags


class Attributes(NamedTuple):
    """Features under the short numbers that CRFsuite knows them by."""

    numbers: np.ndarray  # [token, feature]; -1 where there is none
    keys: np.ndarray
    positions: np.ndarray

    @classmethod
    def of(cls, columns: Sequence[tuple[np.ndarray, int]]) -> "Attributes":
        numbers, keys, positions = [], [], []
        for column, position in columns:
            ids, firsts = number(np.ascontiguousarray(column))
            numbers.append(np.where(column != 0, ids.astype(np.int32) + len(positions), -1))
            keys.append(column[firsts])
            positions += [position] * len(firsts)
        return cls(np.column_stack(numbers), np.concatenate(keys), np.array(positions, np.int8))

    def by_sentence(self, bounds: np.ndarray) -> Iterator[list[list[str]]]:
        for first, last in pairwise(bounds.tolist()):
            yield [[str(each) for each in token if each >= 0] for token in self.numbers[first:last].tolist()]


def fit(attributes: Attributes, tags: list[str], bounds: np.ndarray, recipe: Recipe, folder: Path, progress: bool) -> Any:
    with tqdm(total=recipe.iterations, desc="Training", unit="step", disable=not progress, mininterval=2) as bar:

        class Trainer(pycrfsuite.Trainer):  # pyright: ignore[reportAttributeAccessIssue]
            def message(self, message: str) -> None:
                bar.update(message.startswith("***** Iteration"))

        estimator = sklearn_crfsuite.CRF(
            algorithm="lbfgs",
            c1=recipe.c1,
            c2=recipe.c2,
            max_iterations=recipe.iterations,
            all_possible_transitions=True,
            model_filename=str(folder / "model.crfsuite"),
            trainer_cls=Trainer,
        )
        return estimator.fit(attributes.by_sentence(bounds), (tags[first:last] for first, last in pairwise(bounds)))


def crf_of(fitted: Any, attributes: Attributes, language: str, features: Features) -> Crf:
    tags = sorted(fitted.classes_, key=lambda tag: (tag != "O", tag))
    transitions = np.array([[fitted.transition_features_.get((a, b), 0.0) for b in tags] for a in tags], np.float32)
    states = fitted.state_features_
    numbers = np.array([int(attribute) for attribute, _ in states], np.int64)
    keys, positions = attributes.keys[numbers], attributes.positions[numbers]
    tag_numbers = np.array([tags.index(tag) for _, tag in states], np.uint8)
    weights = np.array(list(states.values()), np.float32)
    order = np.lexsort((tag_numbers, positions, keys))
    return Crf(language, features, tags, transitions, keys[order], positions[order], tag_numbers[order], weights[order], np.empty(0, np.uint64))
