import pytest
from hypothesis import given
from hypothesis import strategies as st

from hewal.text.keys import entity_key
from hewal.warehouse.entities.clitics import GRAMMARS
from hewal.warehouse.entities.names import Name, name_key
from hewal.warehouse.entities.resolution import Key, resolve
from hewal.warehouse.gazetteer.state import Gazetteer


def names(label, counted, language="ckb"):
    """The name that each surface counts as, in a store with these surfaces and no others."""
    keys = {surface: Name(language, label, entity_key(surface, language)) for surface in counted}
    table = resolve([Key(key.id, *key, each, counted[each], counted[each]) for each, key in keys.items()], Gazetteer())
    by_id = dict(zip(table["key_id"].to_pylist(), table["name"].to_pylist(), strict=True))
    return {surface: by_id[key.id] for surface, key in keys.items()}


@pytest.mark.parametrize(
    ("label", "surface", "name"),
    [
        ("LOC", "هەولێرەوە", "هەولێر"),  # from Erbil
        ("LOC", "هەولێریش", "هەولێر"),  # Erbil too
        ("LOC", "هەولێریشەوە", "هەولێر"),  # from Erbil too
        ("LOC", "هەولێردایە", "هەولێر"),  # is in Erbil
        ("LOC", "سلێمانییەوە", "سلێمانی"),  # from Sulaymaniyah
        ("LOC", "سلێمانیش", "سلێمانی"),
        ("LOC", "بەغدادا", "بەغدا"),  # in Baghdad
        ("LOC", "بەغداوە", "بەغدا"),
        ("LOC", "هۆڵەنداش", "هۆڵەندا"),  # the Netherlands too
        ("ORG", "رووداوی", "رووداو"),  # Rudaw
        ("ORG", "داعشەوە", "داعش"),  # from ISIS
        ("PER", "بارزانییەوە", "بارزانی"),  # from Barzani
        ("LOC", "پارێزگای هەولێردا", "پارێزگای هەولێر"),  # in Erbil governorate: no list has the whole name
        ("LOC", "زێرینتۆپەوە", "زێرینتۆپ"),  # from an invented place
    ],
)
def test_a_clitic_is_removed_even_when_the_bare_name_never_occurs(label, surface, name):
    assert names(label, {surface: 1}) == {surface: name}


@pytest.mark.parametrize(
    ("label", "name", "stem"),
    [
        ("LOC", "هۆڵەندا", "هۆڵەن"),  # the Netherlands
        ("LOC", "بەغدا", "بەغ"),
        ("ORG", "داعش", "داع"),
        ("LOC", "سلێمانی", "سلێمان"),
        ("PER", "سلێمانی", "سلێمان"),
        ("PER", "بارزانی", "بارزان"),
        ("LOC", "بەنگلادیش", "بەنگلاد"),  # Bangladesh
        ("LOC", "شەقڵاوە", "شەقڵا"),  # Shaqlawa
        ("MISC", "تورکمان", "تورک"),  # Turkmen
    ],
)
def test_a_name_that_only_looks_inflected_keeps_its_ending_even_beside_its_stem(label, name, stem):
    assert names(label, {name: 1, stem: 5})[name] == name


@pytest.mark.parametrize(
    ("label", "name"),
    [("ORG", "وەزارەتی دەرەوە"), ("LOC", "فلۆریدا"), ("PER", "هێرۆ زێرینتۆپی")],  # Foreign Ministry, Florida, invented
)
def test_without_evidence_a_name_stays_whole(label, name):
    assert names(label, {name: 3}) == {name: name}


def test_the_store_is_evidence_for_a_name_in_no_lexicon():
    forms = {"زێرینتۆپ": 3, "زێرینتۆپی": 1, "زێرینتۆپدا": 1, "زێرینتۆپیشدا": 1}
    assert set(names("LOC", forms).values()) == {"زێرینتۆپ"}
    assert set(names("LOC", {"زێرینتۆپدا": 1, "زێرینتۆپیش": 1}).values()) == {"زێرینتۆپ"}


def test_a_rare_fragment_does_not_swallow_a_frequent_name():
    assert names("PER", {"زێرینتۆپی": 30, "زێرینتۆپ": 1})["زێرینتۆپی"] == "زێرینتۆپی"


def test_a_full_name_takes_a_clitic_that_would_make_another_surname_only_where_it_is_the_usual_form():
    bare, other = "هێرۆ عەزیز", "هێرۆ عەزیزی"  # Hero Aziz, and Hero Azizi
    assert names("PER", {bare: 6, other: 1})[other] == bare
    assert names("PER", {bare: 2, other: 2})[other] == other


def test_an_adjective_with_two_yehs_is_not_the_place():
    found = names("LOC", {"ئاسیا": 5, "ئاسیای": 1, "ئاسیایی": 1, "ئێرانییان": 1})  # Asia, Asia of, Asian, Iranians
    assert list(found.values()) == ["ئاسیا", "ئاسیا", "ئاسیایی", "ئێرانییان"]


def test_one_or_two_yehs_make_one_name_in_its_usual_spelling():
    usual, other = "شارەوانیی زێرینتۆپ", "شارەوانی زێرینتۆپ"  # a municipality
    assert set(names("ORG", {usual: 3, other: 1}).values()) == {usual}


def test_farsi_loses_its_ezafe_but_keeps_surnames_and_adjectives():
    places = names("LOC", {"آمریکای": 1, "آمریکاست": 1, "تهران": 9, "تهرانی": 1}, "fa")
    assert places == {"آمریکای": "آمریکا", "آمریکاست": "آمریکا", "تهران": "تهران", "تهرانی": "تهرانی"}
    assert names("LOC", {"کرمانشاه": 9, "کرمانشاهی": 1}, "fa")["کرمانشاهی"] == "کرمانشاهی"
    assert names("PER", {"خسرو": 9, "خسروی": 1}, "fa")["خسروی"] == "خسروی"


@given(st.sampled_from(list(GRAMMARS)), st.text("بلرتدامنسشوەهێۆی", min_size=3, max_size=7), st.data())
def test_every_inflected_form_is_in_its_stems_family_and_can_be_cut_back(language, word, data):
    grammar, stem = GRAMMARS[language], name_key(word, language)
    if len(stem) >= 3 and (endings := sorted(grammar.endings(stem[-1]))):
        ending = data.draw(st.sampled_from(endings))
        assert stem in grammar.stems(stem + ending)
        assert grammar.family(stem + ending) == grammar.family(stem)
        assert grammar.cut(stem + ending, len(ending)) == stem
