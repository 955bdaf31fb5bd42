"""Fits a CRF with sklearn-crfsuite, and turns its weights into a model for the fast tagger."""

import random
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pycrfsuite
import sklearn_crfsuite
from tqdm import tqdm

from ..errors import HewalError
from ..text.languages import find_language
from .attributes import Attributes
from .augmentation import with_bylines, with_names
from .calibration import UNCALIBRATED, fit_calibration
from .clusters import NO_CLUSTERS, Clusters, part_name
from .corpus import Corpus
from .crf import Crf
from .crf_tagger import CrfTagger
from .examples import BLOCK, Example, Span, words_in
from .features import PROPERTIES, REACH, Features, keys_of_numbers
from .folders import shipped_folder
from .recipes import Recipe, find_recipe
from .tagger import Tagger
from .tags import in_order

_ONE_IN = 5  # calibration tests on one block of neighbouring sentences in five
_LESSON_COST = 2.0  # lessons are dense in rare names: a word of them brings twice the features of a corpus's


def train(
    examples: Sequence[Example],
    language: str,
    recipe: Recipe | str = "shipped",
    *,
    seed: int = 0,
    progress: bool = False,
    calibrate: bool = True,
    names: Sequence[tuple[str, str]] = (),
    lessons: Sequence[Example] = (),
    clusters: Clusters | None = None,
) -> CrfTagger:
    """Also teaches it `names`, each with its label, and `lessons` that a model labelled.

    Calibrating confidences takes a second, smaller training.
    """
    language = find_language(language).code
    recipe = find_recipe(recipe, language)
    check_learnable(examples)
    if lessons:  # so that the model stays as small, and so as quick
        recipe = replace(recipe, c1=recipe.c1 * (1 + _LESSON_COST * words_in(lessons) / words_in(examples)))
    clusters = clusters or _clusters_for(recipe, language)

    def trained_on(chosen: Sequence[Example], title: str) -> Crf:
        rng = random.Random(seed)
        chosen = [*chosen, *with_bylines(chosen, recipe.bylines, rng), *with_names(chosen, names, rng), *lessons]
        with tempfile.TemporaryDirectory() as folder:
            return fit(Corpus(chosen, language), recipe, clusters, Path(folder), title if progress else None).crf

    crf = trained_on(examples, "Training")
    if calibrate:
        crf = replace(crf, calibration=calibration(examples, lambda rest: CrfTagger(trained_on(rest, "Calibrating"))))
    return CrfTagger(crf)


def check_learnable(examples: Sequence[Example]) -> None:
    if not any(example.spans for example in examples):
        raise HewalError("The corpus has no labelled name to learn from.")


def shipped_clusters(language: str) -> Clusters:
    return Crf.read(shipped_folder(language)).features.clusters


def _clusters_for(recipe: Recipe, language: str) -> Clusters:
    used = {side.partition("@")[0] for template in recipe.templates for side in template.split("|")}
    return NO_CLUSTERS if used <= PROPERTIES.keys() and not recipe.vectors else shipped_clusters(language)


def calibration(examples: Sequence[Example], trained_on: Callable[[list[Example]], Tagger]) -> tuple[float, float]:
    """Trains on most of the sentences, and fits a correction to the confidences on the others."""
    held = [number // BLOCK % _ONE_IN == _ONE_IN - 1 for number in range(len(examples))]
    tests = [example for example, is_held in zip(examples, held, strict=True) if is_held]
    rest = [example for example, is_held in zip(examples, held, strict=True) if not is_held]
    if not tests or not any(example.spans for example in rest):
        return UNCALIBRATED
    return calibration_on(tests, trained_on(rest))


def calibration_on(tests: Sequence[Example], tagger: Tagger) -> tuple[float, float]:
    found = tagger.tag_many([example.text for example in tests])
    spans = zip(*(found[column].to_pylist() for column in ("row", "start_char", "end_char", "label")), strict=True)
    right = [Span(*span) in tests[row].spans for row, *span in spans]
    return fit_calibration(found["confidence"].to_numpy(), np.array(right))


class Fitted(NamedTuple):
    crf: Crf
    estimator: Any  # sklearn-crfsuite's own tagger, which reads its weights from the folder
    attributes: Attributes


def fit(corpus: Corpus, recipe: Recipe, clusters: Clusters, folder: Path, title: str | None = None) -> Fitted:
    parts = [
        f"{part_name(part)}@{distance}" for distance, (count, _) in recipe.vectors.items() for part in range(count)
    ]
    features = Features([*recipe.templates, *parts], clusters, recipe.masks_digits)
    attributes = Attributes(features, recipe, corpus)
    gold = corpus.tags()
    estimator = _estimate(attributes, [gold[a:b] for a, b in pairwise(corpus.tokens.bounds)], recipe, folder, title)

    tags = in_order(estimator.classes_)
    transitions = np.array([[estimator.transition_features_.get((a, b), 0) for b in tags] for a in tags], np.float32)
    entries = attributes.entries(estimator.state_features_, tags)
    is_bias = (entries.keys == keys_of_numbers("bias", np.zeros(1))) & (entries.positions == REACH)
    entries.weights[is_bias & (entries.tag_numbers == 0)] -= recipe.eagerness
    common = {"language": corpus.language, "tags": tags, "transitions": transitions, "carry": recipe.carry}
    crf = Crf(features, *entries, **common, common_words=corpus.common_words(), floor=recipe.floor)
    return Fitted(crf, estimator, attributes)


def _estimate(attributes: Attributes, tags: list[list[str]], recipe: Recipe, folder: Path, title: str | None) -> Any:
    with tqdm(total=recipe.iterations, desc=title, unit="step", disable=not title, mininterval=2) as bar:

        class Trainer(pycrfsuite.Trainer):  # pyright: ignore[reportAttributeAccessIssue]
            def message(self, message: str) -> None:
                bar.update(message.startswith("***** Iteration"))

        estimator = sklearn_crfsuite.CRF(
            algorithm="lbfgs",
            c1=recipe.c1,
            c2=recipe.c2,
            max_iterations=recipe.iterations,
            all_possible_states=recipe.negative_weights,
            all_possible_transitions=True,
            model_filename=str(folder / "model.crfsuite"),
            trainer_cls=Trainer,
        )
        return estimator.fit(attributes.by_sentence(), tags)
