import pytest
from hypothesis import given
from hypothesis import strategies as st

from hewal.errors import HewalError
from hewal.text.keys import entity_key, entity_keys, key_words
from hewal.text.languages import find_language
from hewal.text.spelling import ZWNJ
from tests.text.spellings import SPELLINGS


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize(
    ("language", "name"),
    [
        ("ckb", "هەرێمی کوردستان"),  # the Kurdistan Region
        ("ckb", "25ـی ئایاری 2026"),
        ("ckb", "هەڵەبجە"),  # Halabja
        ("fa", "بانک مرکزی"),  # the Central Bank
        ("fa", "۲.۵ میلیون ریال"),
    ],
)
def test_every_ordinary_spelling_has_one_key(spelling, language, name):
    assert entity_key(SPELLINGS[spelling](name), language) == entity_key(name, language) != ""


def test_spacing_variants_share_a_key():
    assert len(set(entity_keys(["خرم آباد", f"خرم{ZWNJ}آباد", "خرمآباد"], "fa"))) == 1


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("joint", [ZWNJ, " ", f"{ZWNJ} "])
def test_a_farsi_ezafe_after_a_final_heh_changes_no_key(spelling, joint):
    for name in ("قوه قضائیه", "روسیه"):  # the judiciary, Russia
        written = SPELLINGS[spelling](name.replace("ه", f"ه{joint}ی", 1))
        assert entity_key(written, "fa") == entity_key(name, "fa")


def test_sorani_writers_double_a_consonant_or_not():
    assert entity_key("محەممەد عەبدوڵڵا", "ckb") == entity_key("محەمەد عەبدولا", "ckb")
    assert entity_key("عەبدول لەتیف", "ckb") == entity_key("عەبدوللەتیف", "ckb")  # Abdul Latif
    assert entity_key("ئەحمەددا", "ckb") == entity_key("ئەحمەد", "ckb") + "دا"  # in Ahmad
    assert entity_key("ملل", "fa") != entity_key("مل", "fa")  # nations


def test_a_yeh_that_is_no_lone_ezafe_stays():
    # Kermanshahi, Korean, Yazd University, and an initial that follows no heh
    names = ["کرمانشاهی", f"کره{ZWNJ}ای", "دانشگاه یزد", "حزب ی"]
    assert entity_keys(names, "fa") == ["کرمانشاهی", "کرهای", "دانشگاهیزد", "حزبی"]
    assert entity_key("هەڵەبجە ی", "ckb") == entity_key("هەڵەبجەی", "ckb")


def test_a_key_can_be_had_word_by_word():
    assert key_words([f"خانه{ZWNJ}ی خرم{ZWNJ}آباد", "«»"], "fa") == [["خانه", "خرم", "اباد"], []]
    assert key_words([f"هه{ZWNJ}ولێری\nنوێ"], "ckb") == [["هەولێری", "نوێ"]]


def test_each_language_has_its_own_rules():
    assert find_language("fa").normalise("روسیه") == "روسیه"  # Russia
    assert find_language("ckb").normalise(f"رووسیا هه{ZWNJ}ولێر") == "ڕووسیا هەولێر"


def test_different_names_keep_different_keys():
    assert entity_key("2.5 ملیار", "ckb") != entity_key("25 ملیار", "ckb")
    assert entity_key("سلێمانی", "ckb") != entity_key("سلیمانی", "ckb")  # the city, and the general


@given(st.lists(st.text(f"هەوري2. \n|-ـ{ZWNJ}", max_size=8) | st.text(max_size=8)), st.sampled_from(["ckb", "fa"]))
def test_a_key_does_not_depend_on_its_neighbours_in_a_batch(surfaces, language):
    assert entity_keys(surfaces, language) == [entity_key(surface, language) for surface in surfaces]


def test_languages_are_found_by_their_usual_names():
    assert [find_language(name).code for name in ("CKB", "Sorani", "fa-IR", "Persian")] == ["ckb", "ckb", "fa", "fa"]
    with pytest.raises(HewalError, match="use ckb"):
        find_language("ar")
