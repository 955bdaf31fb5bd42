import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hewal.models.conll import as_printed
from hewal.models.crf_tagger import CrfTagger
from hewal.models.training import train
from tests.conftest import hewal
from tests.evaluation.corpora import sentence, visits
from tests.text.spellings import SPELLINGS

# Invented: "Azad Karim said in Erbil on 12 May 2024 that he will go to Turkey", and the like in Farsi.
TEXTS = {
    "ckb": "ئازاد کەریم ڕۆژی ١٢ی ئایاری ٢٠٢٤ لە هەولێر ڕایگەیاند کە دەچێتە تورکیا. هەروەها سەردانی کەرکووک دەکات.",
    "fa": "علی کریمی روز ۱۲ مهر ۱۴۰۲ در تهران گفت که به ترکیه می‌رود. وزارت کشور از رشد ۲۰ درصدی خبر داد.",
}


def reading(tagger, text):
    mentions = tagger.tag(text)
    assert all(text[each.start_char : each.end_char] == each.surface for each in mentions)
    return [(each.entity_key, each.label, round(each.confidence, 4)) for each in mentions]


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("language", TEXTS)
def test_every_spelling_gives_the_same_keys_labels_and_confidences(language, spelling, taggers):
    expected = reading(taggers[language], TEXTS[language])
    assert {label for _, label, _ in expected} >= {"PER", "LOC", "DATE"}
    assert reading(taggers[language], SPELLINGS[spelling](TEXTS[language])) == expected


@pytest.mark.parametrize("language, name", [("ckb", "هەولێر"), ("fa", "تهران")])
@pytest.mark.parametrize("frame", ["«{}»", '"{}"', "({})", "{} (Capital)", "{} 🎉", "{} https://example.org/a?b=1"])
def test_what_surrounds_a_name_stays_outside_it(language, name, frame, taggers):
    text = TEXTS[language].replace(name, frame.format(name))
    assert (name, "LOC") in [found[:2] for found in reading(taggers[language], text)]


_PIECES = [*TEXTS["ckb"].split(), *TEXTS["fa"].split(), *'.،"«»()\n😀\u200c\u200f\x00', "abc", "1.5"]


@settings(max_examples=60)
@given(
    st.sampled_from(["ckb", "fa"]), st.lists(st.lists(st.sampled_from(_PIECES), max_size=60).map(" ".join), max_size=5)
)
def test_a_text_is_tagged_the_same_alone_and_in_a_batch(taggers, language, texts):
    rows = taggers[language].tag_many(texts).to_pylist()
    for number, text in enumerate(texts):
        alone, end = taggers[language].tag(text), 0
        assert [each._asdict() | {"row": number} for each in alone] == [row for row in rows if row["row"] == number]
        for each in alone:
            assert max(end, each.sentence_start) <= each.start_char < (end := each.end_char) <= each.sentence_end
            assert text[each.start_char : each.end_char] == each.surface and 0 < each.confidence <= 1


def test_threads_share_a_tagger(taggers):
    texts = [TEXTS["fa"] * count for count in range(1, 40)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(taggers["fa"].tag, texts)) == list(map(taggers["fa"].tag, texts))


def test_a_name_is_carried_through_its_own_text_only():
    corpus = [*visits(60), *(sentence(f"باسی {word} کرا .") for word in ("نان", "ئاو", "کار"))]  # bread was discussed
    plain = train(list(map(as_printed, corpus)), "ckb", "paper")
    carrying = CrfTagger(replace(plain.crf, carry=8.0))
    arrival, mention = "ئازاد ڕەشید گەیشتە شاری دهۆک.", "باسی ڕەشید کرا."
    assert [each.surface for each in plain.tag(f"{mention} {arrival}")] == ["ئازاد ڕەشید", "دهۆک"]
    assert [each.surface for each in carrying.tag(f"{mention} {arrival}")] == ["ڕەشید", "ئازاد ڕەشید", "دهۆک"]
    assert carrying.tag_many([mention, arrival, mention])["row"].to_pylist() == [1, 1]


def test_a_second_start_compiles_nothing():
    hewal("ner", TEXTS["fa"])
    log = hewal("ner", TEXTS["fa"], env=os.environ | {"NUMBA_DEBUG_CACHE": "1"}).stdout
    assert "data loaded from" in log and "data saved to" not in log


def test_a_byline_doesnt_swallow_the_name_after_it(taggers):
    found = taggers["ckb"].tag(f"رووداو دیجیتاڵ {TEXTS['ckb']}")  # Rudaw Digital
    assert [each.surface for each in found[:2]] == ["رووداو دیجیتاڵ", "ئازاد کەریم"]


def test_a_missing_text_has_no_names_and_one_text_is_not_a_list(taggers):
    assert set(taggers["fa"].tag_many([None, TEXTS["fa"]])["row"].to_pylist()) == {1}
    with pytest.raises(TypeError, match="list of texts"):
        taggers["fa"].tag_many(TEXTS["fa"])
