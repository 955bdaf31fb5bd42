import unicodedata
from itertools import pairwise

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hewal.text.scanner import MAX_SENTENCE_TOKENS
from hewal.text.sketch import sketch_texts
from hewal.text.spelling import INVISIBLE, QUOTES, ZWNJ
from hewal.text.tokens import sentences, tokenise
from hewal.text.words import normalise

LANGUAGES = st.sampled_from(["ckb", "fa"])
NEWS_CHARACTERS = f'هەولێرڕيك٢۲2aZ .،؟!:/-"«»()\n\r\0😀ﻫﷺ\u064e\u00a0\u200f\u0640{ZWNJ}'
TEXTS = st.text(NEWS_CHARACTERS, max_size=60) | st.text(max_size=60)


def cut(text, language):
    return [[text[start:end] for start, end in sentence] for sentence in sentences(text, language)]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("ckb", "سەردێڕ\nدەق", [["سەردێڕ"], ["دەق"]]),  # a headline, then the text
        ("ckb", "٢.٥ ملیار لە www.rudaw.net.", [["٢.٥", "ملیار", "لە", "www.rudaw.net", "."]]),
        ("ckb", "25ـی ئایاری 2026", [["25ـی", "ئایاری", "2026"]]),  # 25 May 2026
        ("ckb", 'گوتی: "باشە." د. ئازاد هات', [["گوتی", ":", "باشە", "."], ["د", ".", "ئازاد", "هات"]]),
        ("ckb", f"ه{'ه' + ZWNJ}ولێر😀(BBCی)", [[f"هه{ZWNJ}ولێر", "😀", "(", "BBCی", ")"]]),
        ("fa", f"می{ZWNJ}آورد، می آورد", [["می", "آورد", "،", "می", "آورد"]]),  # brings
        ("fa", "۱۲درصد در ۱۴۰۳/۱۲/۳۰", [["۱۲", "درصد", "در", "۱۴۰۳/۱۲/۳۰"]]),
        ("fa", "«تمام شد!» وی رفت.او ماند", [["«", "تمام", "شد", "!", "»"], ["وی", "رفت", "."], ["او", "ماند"]]),
        ("fa", "https://example.org/a?b=1, x", [["https://example.org/a?b=1", ",", "x"]]),
    ],
)
def test_tokens_and_sentences(language, text, expected):
    assert cut(text, language) == expected


@given(TEXTS, LANGUAGES)
def test_tokens_are_ordered_slices_that_lose_no_letter(text, language):
    spans = [span for sentence in sentences(text, language) for span in sentence]
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    assert edges == sorted(edges)
    assert all(start < end and not any(map(str.isspace, text[start:end])) for start, end in spans)
    for character in "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)):
        silent = unicodedata.category(character)[0] in "ZCM" or "FORM" in unicodedata.name(character, "")
        assert silent or character in INVISIBLE + QUOTES


@given(st.lists(TEXTS | st.text("دa2.! \n", max_size=6), max_size=5), LANGUAGES)
def test_a_batch_is_cut_as_its_texts_are_alone(texts, language):
    tokens = tokenise(pa.array(["x", *texts], pa.string())[1:], language)
    together = [tokens.slices(tokens.spans[first:last]) for first, last in pairwise(tokens.bounds)]
    assert together == [sentence for text in texts for sentence in cut(text, language)]
    assert len(normalise(tokens)) == tokens.words.count(" ")
    for (start, end), first, last in zip(tokens.sentence_spans, tokens.bounds, tokens.bounds[1:], strict=False):
        assert start <= tokens.spans[first, 0] < tokens.spans[last - 1, 1] <= end


def test_a_sentence_keeps_its_quote_marks():
    tokens = tokenise(['"باشە." ئەو هات'], "ckb")  # "Fine." He came
    assert tokens.slices(tokens.sentence_spans) == ['"باشە."', "ئەو هات"]


def test_text_with_no_sentence_end_is_cut_at_the_limit():
    assert [len(each) for each in sentences("وشە " * 2500, "ckb")] == [MAX_SENTENCE_TOKENS, MAX_SENTENCE_TOKENS, 500]


def test_a_lone_surrogate_shifts_no_offset():
    assert cut("\ud800 تهران", "fa")[-1][-1] == "تهران"


def test_sketches_tell_copies_from_other_texts():
    words = [f"w{number}" for number in range(400)]
    texts = [" ".join(words[:200]), " ".join(["x", *words[:198]]), " ".join(words[200:]), "a b"]
    original, copy, other, short = sketch_texts(texts, "fa")
    assert (original == copy).mean() > 0.8
    assert not (original == other).any()
    assert not short.any()


@pytest.mark.parametrize(
    "text, expected",
    [
        ("به بی.بی.سی گفت", [["به", "بی", "بی", "سی", "گفت"]]),  # told the BBC
        ("سی.ان.ان. او", [["سی", "ان", "ان", "."], ["او"]]),  # CNN. He
        ("شد.وی گفت", [["شد", "."], ["وی", "گفت"]]),  # became.He said
        ("شد.نه.اینجا", [["شد", "."], ["نه", "."], ["اینجا"]]),  # became.No.Here
    ],
)
def test_the_full_stops_inside_an_acronym_end_nothing(text, expected):
    assert [[text[start:end] for start, end in each] for each in sentences(text, "fa")] == expected
