import csv
import random

import pytest

from hewal.warehouse import articles
from hewal.warehouse.entities import settled
from hewal.warehouse.entities.builtin import TABLES
from hewal.warehouse.entities.names import name_keys
from hewal.warehouse.entities.refresh import path, refresh
from hewal.warehouse.gazetteer import actions
from tests.entities.tagged import add, counts, each, rows


def test_spellings_clitics_and_languages_make_one_entity(store):
    add(store, *each("LOC", "هەولێر", "هه\N{ZERO WIDTH NON-JOINER}ولێر", "هەولێرەوە", "هەولێریش"))
    add(store, *each("LOC", "اربيل", "اربيل"), language="fa")
    assert counts(store) == {"هەولێر": 4, "اربیل": 2}
    assert rows(store, "SELECT DISTINCT english FROM entity_mentions") == [("Erbil",)]


def test_a_city_or_country_may_follow_the_word_for_it_but_a_province_is_not_its_city(store):
    add(store, *each("LOC", "شاری سەقزەوە", "پارێزگای هەولێر", "شاری هەولێر"))  # from the city of Saqqez
    add(store, *each("LOC", "کشور غنا", "شهر کابل", "شهر گلستان", "زرین  تپه"), language="fa")  # Ghana, Kabul, a town
    assert set(counts(store)) == {"سەقز", "پارێزگای هەولێر", "هەولێر", "غنا", "کابل", "شهر گلستان", "زرین تپه"}


def test_a_known_name_is_shown_without_the_words_that_usually_surround_it(store):
    add(store, *each("ORG", "تۆڕی میدیایی رووداو", "تۆڕی میدیایی رووداو", "رووداوی"))  # Rudaw Media Network
    assert counts(store) == {"رووداو": 3}


@pytest.mark.parametrize(
    ("language", "surface", "name"),
    [
        ("fa", "تالار «زرين", "تالار زرین"),  # a hall
        ("fa", "تالار(زرین", "تالار زرین"),
        ("fa", "تالار (نو) زریـنِ", "تالار (نو) زرین"),
        ("fa", "تالار\N{ZERO WIDTH NON-JOINER}\N{NO-BREAK SPACE}زرین\N{ZERO WIDTH NON-JOINER}", "تالار زرین"),
        ("ckb", "گه\N{ZERO WIDTH NON-JOINER}ڕه\N{ZERO WIDTH NON-JOINER}كی زێرینه", "گەڕەکی زێرینە"),  # a quarter
        ("ckb", "گوندی زێرینشاه", "گوندی زێرینشاه"),  # a village, whose last letter is a real h
    ],
)
def test_a_name_is_shown_as_it_would_be_typed_today(store, language, surface, name):
    add(store, f"[{surface} LOC]", language=language)
    assert counts(store) == {name: 1}


def test_a_written_ezafe_is_no_part_of_a_farsi_name(store):
    add(store, *each("LOC", "زرین تپه\N{ZERO WIDTH NON-JOINER}ی", "زرين تپه ي"), language="fa")
    assert counts(store) == {"زرین تپه": 2}


def test_the_same_spelling_in_two_languages_is_no_link(store):
    add(store, "[کردستان LOC] [سلێمانی LOC] [رامان PER]")
    add(store, "[کردستان LOC] [سلیمانی PER] [رامان PER]", language="fa")
    assert len(counts(store, "entity_id")) == 6


def test_an_id_stays_when_the_bare_name_arrives_later(store):
    add(store, "[زێرینتۆپەوە LOC]")
    (before,) = counts(store, "entity_id")
    add(store, *each("LOC", "زێرینتۆپ", "زێرینتۆپی"))
    assert counts(store, "entity_id") == {before: 3}


def test_a_key_that_no_refresh_has_seen_still_counts(store):
    add(store, "[زێرینتۆپ LOC]", refreshed=False)
    assert counts(store) == {"زێرینتۆپ": 1}
    refresh(store)
    add(store, "[زێرینتۆپ LOC] [زیوینتۆپ LOC]", refreshed=False)
    assert counts(store) == {"زێرینتۆپ": 2, "زیوینتۆپ": 1}


def test_nothing_is_written_when_nothing_changed(store):
    add(store, "[زێرینتۆپ LOC]")
    before = path(store, "recent").stat()
    refresh(store)
    assert path(store, "recent").stat().st_ino == before.st_ino


def test_a_store_built_bit_by_bit_equals_one_built_at_once(store, monkeypatch):
    monkeypatch.setattr(articles, "SEGMENT_ARTICLES", 4)
    monkeypatch.setattr(settled, "SETTLE_FROM_BYTES", 0)
    monkeypatch.setattr(settled, "ROWS_AT_ONCE", 2)  # so that batches end inside families
    draw = random.Random(1)
    stems, endings = ["زێرینتۆپ", "زیوینتۆپ", "هەولێر", "ئاسنینگرد", "بەردینکۆل"], ["", "", "ی", "دا", "یش", "ەوە"]
    for round in range(5):
        add(store, *each("LOC", *(draw.choice(stems) + draw.choice(endings) for _ in range(5))))
        if round == 2:
            actions.merge(store, "زێرینتۆپ", "Erbil", "ckb")
    assert path(store, "settled").exists()
    queries = [f"FROM {view} WHERE mentions > 0 ORDER BY ALL" for view in ("entity_keys", "entity_names")]
    gradual = [rows(store, query) for query in queries]
    monkeypatch.undo()
    refresh(store, rebuild=True)
    assert not path(store, "settled").exists()
    assert gradual == [rows(store, query) for query in queries]
    assert sum(counts(store).values()) == 25


def test_an_outlet_knows_its_own_name_under_any_label(store):
    add(store, "[ایسنا ORG] [خبرگزاری ایسنا ORG] [ایسنا LOC] [ایرنا ORG] [فارس LOC]", language="fa", source="isna")
    add(store, "[ایسنا ORG] [فارس LOC] [فارس ORG]", language="fa", source="fars")
    own = "SELECT source, surface, label FROM entity_mentions SEMI JOIN own_names USING (source, entity_id)"
    assert sorted(rows(store, own)) == [
        ("fars", "فارس", "ORG"),
        ("isna", "ایسنا", "LOC"),
        ("isna", "ایسنا", "ORG"),
        ("isna", "خبرگزاری ایسنا", "ORG"),
    ]


@pytest.mark.parametrize("language", ["en", "ckb", "fa"])
def test_no_everyday_spelling_names_two_entities_under_one_label(language):
    owners = {}
    for row in csv.DictReader(TABLES[0].read_text(encoding="utf-8").splitlines()):
        english = row["en"].split("|")[0]
        for key in name_keys([name for name in row[language].split("|") if name], language):
            assert owners.setdefault((row["label"].split("|")[0], key), english) == english
