import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from hewal.text.keys import entity_keys
from hewal.warehouse.entities.surnames import resolve_surnames
from tests.entities.tagged import add, counts

MASOUD, MASROUR, BARZANI = "مەسعود بارزانی", "مەسرور بارزانی", "بارزانی"


def resolved(*articles, language="ckb", titles=0):
    mentions = [surface for article in articles for surface in article]
    surfaces = list(dict.fromkeys(mentions))
    columns = {"entity_key": entity_keys(surfaces, language), "surface": surfaces}
    columns |= {"language": [language] * len(surfaces), "label": ["PER"] * len(surfaces)}
    keys = pa.table(columns, schema=pa.schema(dict.fromkeys(columns, pa.string())))
    key_rows = np.array(list(map(surfaces.index, mentions)), np.int32)
    article_rows = np.repeat(np.arange(len(articles), dtype=np.int32), list(map(len, articles)))
    return [surfaces[row] for row in resolve_surnames(keys, key_rows, article_rows, np.arange(len(mentions)) < titles)]


def test_a_surname_takes_the_one_full_name_before_it_in_its_article():
    article = [BARZANI, MASOUD, BARZANI, MASROUR, BARZANI]
    assert resolved(article, [BARZANI]) == [BARZANI, MASOUD, MASOUD, MASROUR, BARZANI, BARZANI]


def test_a_headline_may_look_ahead():
    assert resolved([BARZANI, MASOUD], titles=1) == [MASOUD, MASOUD]
    assert resolved([BARZANI, MASOUD, MASROUR], titles=1)[0] == BARZANI


def test_clitics_on_either_name_make_no_difference():
    full, inflected = "جۆن سمیت", "جۆن سمیتی"  # John Smith
    assert resolved([inflected, full, "سمیت", "سمیتیش"]) == [inflected, full, inflected, inflected]


def test_only_whole_last_words_count():
    assert resolved(["علی محمدپور", "پور", "علی"], language="fa") == ["علی محمدپور", "پور", "علی"]
    full = "محمود احمدی نژاد"
    assert resolved([full, "احمدی\N{ZERO WIDTH NON-JOINER}نژاد"], language="fa") == [full, full]


def test_a_longer_form_of_the_same_name_is_no_second_person():
    longest = "سید رضا کمالی"
    assert resolved([longest, "رضا کمالی", "کمالی"], language="fa") == [longest] * 3


def test_a_full_name_at_the_end_of_a_longer_one_is_no_surname():
    son, father = "ئارام ئازاد کەریم", "ئازاد کەریم"
    assert resolved([son, father]) == [son, father]
    assert resolved(["ئەنخێل دی ماریا", "دی ماریا"]) == ["ئەنخێل دی ماریا"] * 2  # Ángel Di María
    article = ["خداحافظی رضا کمالی", "رضا کمالی", "رضا جلالی", "رضا جمالی"]  # "the farewell of" is no given name
    assert resolved(article, language="fa") == article


def test_a_common_farsi_given_name_is_no_surname():
    article = ["صدام حسین", "حسین"]
    assert resolved(article, language="fa") == ["صدام حسین"] * 2
    assert resolved(article, [f"حسین {letter}الی" for letter in "کجمسبتدز"], language="fa")[:2] == article


PEOPLE = [f"{first}{last}" for first in ("", "رضا ", "حسن ", "مریم ") for last in ("کمالی", "جلالی")]


@given(st.lists(st.lists(st.sampled_from(PEOPLE), max_size=8), min_size=1, max_size=4))
def test_it_agrees_with_the_plain_rule(articles):
    expected = []
    for article in articles:
        for place, surface in enumerate(article):
            fitting = {earlier for earlier in article[:place] if earlier.endswith(f" {surface}")}
            expected.append(fitting.pop() if len(fitting) == 1 else surface)
    assert resolved(*articles, language="fa") == expected


def test_queries_count_the_surname_as_the_person(store):
    add(store, f"[{MASOUD} PER] [{BARZANI} PER] [بارزانییەوە PER]", f"[{BARZANI} PER]")
    assert counts(store) == {MASOUD: 3, BARZANI: 1}
