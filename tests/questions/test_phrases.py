import pytest

from hewal.errors import HewalError
from hewal.warehouse import connect
from hewal.warehouse.questions import context, trend
from tests.questions.stores import ask, cells

ZWNJ = "\N{ZERO WIDTH NON-JOINER}"
# Language, phrase, texts that hold it, and texts that don't.
CASES = [
    ("ckb", "نەوت", [f"نه{ZWNJ}وت", "نەوتەکەی", "«نەوت»", "نەوتیش.", "نـەوت"], ["نەوتخانە", "کەوت"]),  # oil
    ("ckb", f"مووچه{ZWNJ}ی فه{ZWNJ}رمانبه{ZWNJ}ران", ["موچەی فەرمانبەران"], ["مووچەی\nفەرمانبەران"]),  # salaries
    ("fa", "قیمت نفت", ["قيمت نفت", "قیمت\N{NO-BREAK SPACE}نفت", "ﻗﯿﻤﺖ ﻧﻔﺖ"], ["قیمت بالای نفت"]),  # the price of oil
    ("fa", "آب", ["اب", f"آب{ZWNJ}های"], ["آبان", "کتاب"]),  # water
    ("fa", "خرم آباد", [f"خرم{ZWNJ}آباد", "خرمآباد"], ["خرم"]),
    ("fa", "۲۵ درصد", ["25 درصد", "٢٥درصد"], ["۱۲۵ درصد"]),  # 25 per cent
    ("fa", "c++ (x)", ["C++ (X)"], ["ccc x"]),
]


def test_a_phrase_matches_every_spelling_and_only_whole_words(store):
    connection = connect(store)
    for language, phrase, holding, lacking in CASES:
        query = "SELECT text FROM unnest($1) AS t(text) WHERE regexp_matches(text, phrase_pattern($2, $3))"
        assert [
            text for (text,) in connection.execute(query, [holding + lacking, phrase, language]).fetchall()
        ] == holding


def test_sentences_with_a_phrase_and_where_it_lies(news):
    news.write("آبان آمد. 🙂 در آبان آب آب کم است. تمام", title="بحران آب", language="fa")  # water is short in Aban
    store = news.tag()
    found = ask(store, context, text="آب")
    assert cells(found, "sentence", "position") == [("بحران آب", 6), ("🙂 در آبان آب آب کم است.", 10)]
    assert cells(ask(store, trend, texts=["آب"]), "mentions", "articles") == [(3, 1)]
    assert cells(ask(store, trend, texts=["x'); DROP VIEW articles; --"]), "mentions") == [0]
    for phrase in ("", " ـ ", "آ" * 201):
        with pytest.raises(HewalError, match="phrase"):
            ask(store, context, text=phrase)
