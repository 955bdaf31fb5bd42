"""An accepted name that the model missed is found by the next `tag`, through the real pipeline."""

import json

import pytest

from hewal.pipeline.search import NameSearch
from hewal.text.spelling import ZWNJ
from hewal.text.tokens import tokenise
from hewal.text.words import Words
from hewal.warehouse.articles import Articles
from hewal.warehouse.gazetteer import actions
from hewal.warehouse.gazetteer.accepted import search_names
from tests.conftest import article, hewal
from tests.entities.tagged import rows

# No model takes these for names: "the work is good and very hard" and "it is better that he doesn't go".
BAND, FILM = "باشە و زۆر", "بهتر است که"


def test_an_accepted_name_is_found_in_old_articles_until_it_is_undone(store):
    def run(*arguments):
        return hewal(*arguments, "--store", store.root).stdout

    def found():
        run("tag")
        return rows(store, "SELECT article_id, field, start_char, surface, label, confidence FROM entity_mentions"
                           " WHERE model = 'gazetteer' ORDER BY ALL")  # fmt: skip

    Articles(store).add([article("old", f"😀 کارەکە {BAND} قورسە.", title=f"کارەکە {BAND}یش قورسە")])
    Articles(store).add([article("farsi", f"{FILM} او نرود.", "fa")])
    assert found() == []
    run("gazetteer", "accept", BAND, "--language", "ckb", "--label", "ORG")
    Articles(store).add([article("new", f"کارەکە {BAND} قورسە.")])
    assert found() == [
        ("new", "text", 7, BAND, "ORG", None),
        ("old", "text", 9, BAND, "ORG", None),
        ("old", "title", 7, f"{BAND}یش", "ORG", None),
    ]
    (top,) = json.loads(run("top", "--label", "ORG", "--min-confidence", "0.9", "--format", "json"))
    assert (top["name"], top["mentions"], top["articles"]) == (BAND, 3, 2)
    actions.undo(store)
    assert found() == []


@pytest.mark.parametrize(
    ("language", "name", "text", "expected"),
    [
        ("fa", "زرین کوه نو", f"از زرين{ZWNJ}كوه نو تا زرینکوه نو", [f"زرين{ZWNJ}كوه نو", "زرینکوه نو"]),
        ("fa", "زرین کوه", "زرین کوهستان، زرین\nکوه و زرین، کوه", []),  # a longer word, two lines, a list
        ("fa", "بهنامک", "به نامک و «بهنامک»", ["بهنامک"]),  # a short name is not sought across words
        ("fa", "خانه زر", f"خانه{ZWNJ}ی زر و خانه زر", [f"خانه{ZWNJ}ی زر", "خانه زر"]),  # a written ezafe
        ("fa", "خانه ی زرین تپه", "خانه زرین تپه", ["خانه زرین تپه"]),
        ("fa", "امروز", "امروز باران بارید", []),  # today
        ("ckb", "زێرینتۆپ", "لە زێڕینتۆپەوە بۆ زێرینتۆپخانە", ["زێڕینتۆپەوە"]),
        ("ckb", "یەکێتیی یاری زێرین", "یەکێتی یاریی زێرینیشەوە", ["یەکێتی یاریی زێرینیشەوە"]),
        ("fa", "زر، سیم و مس", "از زر، سیم و مس", ["زر، سیم و مس"]),
        ("ckb", "زێرینتۆپ", "زێرینتۆپ یان زێرینتۆپیان", ["زێرینتۆپ", "زێرینتۆپیان"]),  # or; they
        ("ckb", "زیوتۆپ", "زیوتۆپ یان زیوتۆپیان", ["زیوتۆپ", "زیوتۆپیان"]),
        ("ckb", "عەبدوللەتیف زیو", "عەبدول لەتیف زیوەوە", ["عەبدول لەتیف زیوەوە"]),
        ("ckb", "سنووری", "لە سنووری وڵات", []),  # the border of
        ("ckb", "باران", "باران باری و بارانیش", []),  # rain, and a given name
        ("ckb", "باران زێرینتۆپ", "باران زێرینتۆپ و باران", ["باران زێرینتۆپ"]),
    ],
)
def test_a_name_is_sought_as_whole_words_in_any_spelling_unless_it_is_a_common_word(
    store, language, name, text, expected
):
    actions.accept(store, name, language, "PER")
    actions.accept(store, "بهنامک زرینکوهی", "fa", "ORG")
    common_words = Words.of("امروز سنوری ").hashes
    spans = NameSearch(search_names(store, language), language, common_words).find(tokenise([text], language)).table()
    assert spans["surface"].to_pylist() == expected
