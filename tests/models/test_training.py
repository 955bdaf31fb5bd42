import random
from dataclasses import replace

import numpy as np
import pytest

from hewal.errors import HewalError
from hewal.models.augmentation import with_names
from hewal.models.calibration import calibrated, fit_calibration
from hewal.models.conll import as_printed
from hewal.models.corpus import Corpus
from hewal.models.examples import Example
from hewal.models.recipes import SHIPPED
from hewal.models.training import train
from hewal.text.words import Words
from tests.evaluation.corpora import sentence, visits

from .conftest import noisy

VISITS = list(map(as_printed, visits(60)))


def names_in(example):
    return [(example.text[start:end], label) for start, end, label in example.spans]


def test_the_shipped_recipe_needs_only_a_corpus_and_finds_unseen_names():
    found = train(VISITS, "ckb").tag("هێمن قادر گەیشتە شاری سلێمانی.")  # Hemin Qadir arrived in Sulaimani
    assert [(each.surface, each.label) for each in found] == [("هێمن قادر", "PER"), ("سلێمانی", "LOC")]


def test_the_seed_decides_the_model():
    recipe = replace(SHIPPED["ckb"], iterations=5)
    first, again, other = (train(VISITS, "ckb", recipe, seed=seed, names=[("ڕانیە", "LOC")]).name for seed in (1, 1, 2))
    assert first == again != other


def test_a_corpus_without_names_is_refused():
    with pytest.raises(HewalError, match="no labelled name"):
        train([Example("هیچ ناوێک نییە", ())], "ckb")  # there is no name


def test_given_names_are_learned():
    # "Bread was discussed", and so were cities: only knowing the word tells the two apart.
    things = [f"{word}|B-LOC" for word in ("دهۆک", "سنە")] + ["نان", "ئاو", "کار", "یاری", "کتێب"]
    corpus, text = [as_printed(sentence(f"باسی {each} کرا .")) for each in things * 3], "باسی ڕواندز کرا."
    assert train(corpus, "ckb", "paper").tag(text) == []
    assert [each.surface for each in train(corpus, "ckb", "paper", names=[("ڕواندز", "LOC")]).tag(text)] == ["ڕواندز"]


def test_a_given_name_takes_the_place_of_exactly_one():
    examples = noisy(300, 3)
    made = with_names(examples, [("x" * size, "PER") for size in range(1, 30)], random.Random(0))
    assert len(made) == 58
    for each in made:
        (place,) = [at for at, (name, label) in enumerate(names_in(each)) if set(name) == {"x"} and label == "PER"]
        rest = names_in(each)[:place], names_in(each)[place + 1 :]
        assert rest in [(names_in(old)[:place], names_in(old)[place + 1 :]) for old in examples]


def test_common_words_are_those_mostly_outside_names():
    arrived, erbil = Words.of("گەیشتە هەولێر ").hashes
    common = Corpus(VISITS, "ckb").common_words()
    assert arrived in common and erbil not in common


def test_calibration_undoes_overconfidence():
    rng = np.random.default_rng(0)
    truth = rng.uniform(0.05, 0.95, 20_000)
    claimed = calibrated(truth, 2.0, 0.5)
    corrected = calibrated(claimed, *fit_calibration(claimed, rng.random(len(truth)) < truth))
    assert np.abs(claimed - truth).mean() > 0.1 > 0.01 > np.abs(corrected - truth).mean()


def test_training_calibrates_on_sentences_that_it_set_aside():
    examples = noisy(400, 4)
    assert train(examples, "ckb", "paper", calibrate=False).crf.calibration == (1, 0)
    assert train(examples, "ckb", "paper").crf.calibration[0] < 0.95  # labels this noisy are overfitted
