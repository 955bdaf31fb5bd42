import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hewal.text.detect import detect_language

from .sentences import FARSI, OTHER_LANGUAGES, SORANI

ZWNJ = "\N{ZERO WIDTH NON-JOINER}"
ARABIC_KEYBOARD = str.maketrans("یک", "يك")


@pytest.mark.parametrize("text", SORANI)
def test_sorani_in_new_and_old_spelling(text):
    old = text.replace("ە", "ه" + ZWNJ).translate(ARABIC_KEYBOARD)
    assert [detect_language(each) for each in (text, old, old.replace(ZWNJ + " ", " "))] == ["ckb"] * 3


@pytest.mark.parametrize("text", FARSI)
def test_farsi(text):
    assert detect_language(text) == "fa"


def test_farsi_from_an_arabic_keyboard():
    assert detect_language(FARSI[0].translate(ARABIC_KEYBOARD)) == "fa"


@pytest.mark.parametrize("language", OTHER_LANGUAGES)
def test_other_languages_short_and_long(language):
    sentences = OTHER_LANGUAGES[language]
    assert [text for text in [*sentences, " ".join(sentences * 40)] if detect_language(text)] == []


def test_a_long_quotation_does_not_decide():
    verse = " ".join(OTHER_LANGUAGES["Arabic"])
    assert detect_language(" ".join([verse, *FARSI * 8])) == "fa"
    assert detect_language(" ".join([verse, *SORANI * 8])) == "ckb"
    assert detect_language(" ".join([FARSI[0], *SORANI * 8])) == "ckb"


@given(st.text(st.characters(max_codepoint=0x5FF)))
def test_text_in_no_arabic_letter_is_neither(text):
    assert detect_language(text) is None


def test_the_real_news(shared):
    right = []
    for path in (shared / "data/news").glob("*.jsonl.gz"):
        with gzip.open(path) as file:
            right += [detect_language(row["text"]) == row["language"] for row in map(json.loads, file)]
    assert sum(right) >= 0.999 * 17_720
