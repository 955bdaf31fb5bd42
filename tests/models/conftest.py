import random

import pytest

from hewal.models import load
from hewal.models.conll import as_printed
from tests.evaluation.corpora import sentence

# Invented, with the same word now inside a name and now outside one, so that the model is left unsure.
_WORDS = "ئازاد شیلان کەریم هەولێر دهۆک شاری لە و گەیشتە زانکۆی پارتی ساڵی ٢٠٢٤ وتی خۆی نوێ".split()  # noqa: SIM905
_LABELS = ["PER", "LOC", "ORG", "DATE", "MISC"]


def noisy(count, seed):
    rng, found = random.Random(seed), []
    for _ in range(count):
        tokens = []
        for first in rng.choices(range(len(_WORDS)), k=rng.randint(1, 12)):
            if rng.random() < (0.7 if first < 10 else 0.1):
                label = _LABELS[(first + (rng.random() < 0.2)) % len(_LABELS)]
                inside = rng.choices(_WORDS[:5], k=rng.choice([0, 0, 1, 2]))
                tokens += [f"{_WORDS[first]}|B-{label}", *(f"{word}|I-{label}" for word in inside)]
            else:
                tokens.append(_WORDS[first])
        found.append(as_printed(sentence(" ".join(tokens))))
    return found


@pytest.fixture(scope="session")
def taggers():
    return {language: load(language) for language in ("ckb", "fa")}
