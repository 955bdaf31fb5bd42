"""Small made-up corpora."""

import random

from hypothesis import strategies as st

from hewal.models.conll import Sentence, write_corpus
from hewal.models.tags import bio_tags, phrases

LABELS = ["PER", "LOC", "ORG", "DATE"]
any_tag = st.sampled_from(["O", "O", "O", *(f"{place}-{label}" for place in "BI" for label in LABELS)])


def sentence(line, document=None):
    """`Ali|B-PER came`: an underscore is a space inside a word."""
    pairs = [[*token.split("|"), "O"][:2] for token in line.split()]
    return Sentence(tuple(word.replace("_", " ") for word, _ in pairs), tuple(tag for _, tag in pairs), document)


@st.composite
def sentences(draw, words):
    pairs = draw(st.lists(st.tuples(words, any_tag), min_size=1, max_size=8))
    return Sentence(tuple(word for word, _ in pairs), bio_tags(phrases([tag for _, tag in pairs]), len(pairs)))


def visits(count):
    """Sorani sentences that say: (a person) arrived in the city of (a city)."""
    choose = random.Random(1).choice
    given, family = ["ئازاد", "شیلان", "ڕێبوار", "نەسرین", "کاروان"], ["ئەحمەد", "کەریم", "عومەر", "حەسەن"]
    cities = ["هەولێر", "دهۆک", "کەرکووک", "سنە", "زاخۆ", "هەڵەبجە"]
    return [
        sentence(f"{choose(given)}|B-PER {choose(family)}|I-PER گەیشتە شاری {choose(cities)}|B-LOC .")
        for _ in range(count)
    ]


def save(path, corpus, separator="\t"):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as file:
        write_corpus(corpus, file, separator)
    return path
