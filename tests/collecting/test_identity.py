import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hewal.crawler.extraction.boilerplate import strip_boilerplate
from hewal.crawler.identity import article_id, source_name
from hewal.crawler.sources import BUILT_IN


@pytest.mark.parametrize(
    "urls",
    [
        [
            "https://www.rudaw.net/sorani/categories/opinion/960210",
            "http://RUDAW.net/sorani/categories/opinions/960210/",
        ],
        ["https://www.mehrnews.com/news/7/تهران", "mehrnews.com/news/7", "https://www.mehrnews.com/news/7/x?a=1#b"],
        ["https://example.org/خبر?b=2&a=1", "http://www.example.org:80/%D8%AE%D8%A8%D8%B1/?a=1&utm_source=x&b=2#top"],
    ],
)
def test_spellings_of_an_address_share_an_id(urls):
    assert len({article_id(f"name {n}", url=url, text=str(n)) for n, url in enumerate(urls)}) == 1


def test_different_articles_have_different_ids():
    urls = ["https://www.mehrnews.com/news/7", "https://www.isna.ir/news/7", "https://en.mehrnews.com/news/7",
            "https://www.rudaw.net/sorani/categories/world/7", "https://www.rudaw.net/english/categories/world/7",
            "https://www.rudaw.net/sorani/world/030720251", "https://www.rudaw.net/sorani/sports/030720251",
            "https://example.org/?p=1", "https://example.org/?p=2",
            "N/A", "N/A", "https://x.org/", "https://x.org/"]  # fmt: skip
    assert len({article_id("x", url=url, text=str(n)) for n, url in enumerate(urls)}) == len(urls)


def test_ids_never_change_and_an_outlets_own_id_needs_no_url():
    assert (
        article_id("Mehr", outlet_id="۷")
        == article_id(None, url="https://www.mehrnews.com/news/7")
        == "765999ed46bc9d96c1d9"
    )
    assert article_id("a", text="one  two\n") == article_id("b", text="one two")


def test_a_source_has_one_name_however_it_is_typed():
    assert {source_name(name) for name in (" ISNA", "ایسنا", "ايسنا", "ｉｓｎａ")} == {"isna"}
    assert source_name("Caf\N{LATIN SMALL LETTER E WITH ACUTE}") == source_name("Cafe\N{COMBINING ACUTE ACCENT}")


@given(st.text(st.characters(), max_size=60), st.sampled_from(["", "http://", "https://www.isna.ir/news/", "//["]))
def test_any_url_gives_an_id(tail, start):
    assert len(bytes.fromhex(article_id("x", url=start + tail, text="y"))) == 10


def test_the_real_news_has_17469_articles(shared):
    ids = set()
    for path in (shared / "data" / "news").glob("*.jsonl.gz"):
        with gzip.open(path) as lines:
            ids |= {article_id(r["source"], url=r.get("url"), outlet_id=r.get("id")) for r in map(json.loads, lines)}
    assert len(ids) == 17_469


@pytest.mark.parametrize(
    ("text", "source", "clean"),
    [
        ("رووداو دیجیتاڵ لە هەولێر", "rudaw", "لە هەولێر"),  # Rudaw Digital; in Erbil
        (" رووداو\N{NO-BREAK SPACE}دیجیتال\nلە هەولێر", "rudaw", "لە هەولێر"),
        ("رووداو - تەندروستی لە هەولێر", "rudaw", "لە هەولێر"),  # Rudaw - Health
        ("رووداو - وەرزش\nلە هەولێر", "rudaw", "لە هەولێر"),  # Rudaw - Sport
        ("رووداوی هاتوچۆ لە هەولێر", "rudaw", None),  # a traffic accident in Erbil
        ("رووداو لە هەولێر پرسیاری کرد", "rudaw", None),  # Rudaw asked in Erbil
        ("باران بارید.\n\N{ZERO WIDTH SPACE}انتهای پیام /۱۲", "isna", "باران بارید."),  # It rained; end of message
        ("باران بارید. انتهاي پيام", "mehr", "باران بارید."),
        ("او در انتهای پیام خود تشکر کرد.", "isna", None),  # At the end of his message, he gave thanks.
        ("باران بارید.\n۲۳۳۲۱۷", "khabaronline", "باران بارید."),
        ("باران بارید.\n47232\n233", "khabaronline", "باران بارید."),
        ("باران بارید.\nخبرگزاری مهر\nکد خبر 6983317", "mehr", "باران بارید."),  # Mehr News Agency; news code
        ("لە هەولێر\nرووداو دیجیتاڵ\nلە هەولێر", "rudaw", "لە هەولێر\nلە هەولێر"),
        ("نتیجه:\n۲۳", "mehr", None),  # Result: 23
    ],
)
def test_bylines_and_sign_offs(text, source, clean):
    assert strip_boilerplate(text, BUILT_IN[source]) == (clean or text)
