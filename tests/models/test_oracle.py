"""CRFsuite's own tagger is the definition of the fast one."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from hewal.models.conll import as_printed, read_corpus
from hewal.models.corpus import Corpus
from hewal.models.crf_tagger import CrfTagger
from hewal.models.examples import Example
from hewal.models.recipes import PAPER, SHIPPED
from hewal.models.tags import phrases
from hewal.models.training import fit

from .conftest import noisy

_PLAIN = {"iterations": 25, "eagerness": 0.0, "carry": 0.0, "floor": 0.0}
RECIPES = {
    "paper": replace(PAPER, **_PLAIN),
    "Sorani": replace(SHIPPED["ckb"], **_PLAIN),
    "Farsi": replace(SHIPPED["fa"], **_PLAIN),
}


def assert_agree(fitted, corpus):
    tagger, sequences = CrfTagger(fitted.crf), list(fitted.attributes.by_sentence())
    ours, tags = tagger.explain(corpus.tokens, corpus.words), fitted.crf.tags
    assert [tags[tag] for tag in ours.tags] == [tag for each in fitted.estimator.predict(sequences) for tag in each]
    theirs = [[token[tag] for tag in tags] for each in fitted.estimator.predict_marginals(sequences) for token in each]
    np.testing.assert_allclose(ours.marginals, theirs, atol=2e-4)
    assert len(set(ours.tags)) > 3


@pytest.mark.parametrize("name", RECIPES)
def test_labels_and_marginals_are_crfsuites(name, taggers, tmp_path):
    corpus = Corpus(noisy(150, 1), "ckb")
    fitted = fit(corpus, RECIPES[name], taggers["ckb"].crf.features.clusters, tmp_path)
    assert_agree(fitted, corpus)


def test_they_are_with_more_tags_than_one_vector_holds(taggers, tmp_path):
    examples = [
        Example(text, tuple(span._replace(label=f"{span.label}{len(text) % 2}") for span in spans))
        for text, spans in noisy(150, 1)
    ]
    corpus = Corpus(examples, "ckb")
    fitted = fit(corpus, RECIPES["paper"], taggers["ckb"].crf.features.clusters, tmp_path)
    assert len(fitted.crf.tags) > 16
    assert_agree(fitted, corpus)


def test_they_are_on_real_sentences(shared, taggers, tmp_path):
    examples = map(as_printed, read_corpus(shared / "data/ner/agackner/sentences.txt")[:200])
    corpus = Corpus(list(examples), "ckb")
    fitted = fit(corpus, RECIPES["Sorani"], taggers["ckb"].crf.features.clusters, tmp_path)
    assert_agree(fitted, corpus)


def test_confidence_is_the_probability_of_exactly_that_span(taggers, tmp_path):
    short = [Example(each.text, tuple(span for span in each.spans if span.label == "PER")) for each in noisy(400, 2)]
    corpus = Corpus(short, "ckb")
    fitted = fit(corpus, RECIPES["paper"], taggers["ckb"].crf.features.clusters, tmp_path)
    found, oracle, checked = CrfTagger(fitted.crf).find(corpus.tokens, corpus.words), fitted.estimator.tagger_, 0
    sequences, bounds = list(fitted.attributes.by_sentence()), corpus.tokens.bounds
    for (number, start, end, _), confidence in zip(found.names, found.confidence, strict=True):
        if len(sequences[number]) <= 5:
            oracle.set(sequences[number])
            span = (start - bounds[number], end - bounds[number], "PER")
            paths = product(fitted.crf.tags, repeat=len(sequences[number]))
            exact = sum(oracle.probability(list(path)) for path in paths if span in phrases(path))
            assert math.isclose(confidence, exact, abs_tol=1e-4)
            checked += 1
    assert checked > 5
