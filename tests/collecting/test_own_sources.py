"""Outlets that users add, and mending articles after their selectors change."""

import time

import pytest

from hewal.crawler import history, pages
from hewal.crawler.catalogue import add_sources, all_sources
from hewal.crawler.choosing import choose
from hewal.crawler.crawl import crawl
from hewal.crawler.listings import Link
from hewal.crawler.plan import Options
from hewal.crawler.repair import repair
from hewal.crawler.sources import BUILT_IN
from hewal.errors import HewalError
from hewal.jobs.demo.site import feed
from hewal.jobs.status import source_health
from hewal.pipeline.run import tag
from hewal.warehouse import connect
from hewal.warehouse.articles import Articles
from tests.conftest import hewal

from .fixtures import FA
from .server import NOW, crawl_mehr, news, stored, story

OUTLET = '[[source]]\nname = "daily"\nlanguage = "fa"\ntime_zone = "Asia/Kabul"\nfeed = "https://daily.example/rss"\n'


def added(store, text):
    (store.root / "new.toml").write_text(text)
    return add_sources(store, store.root / "new.toml")


def test_an_outlet_needs_only_a_feed(store, serve):
    title, *paragraphs = FA

    def page(canonical):
        return f"""<html><head><title>{title} | Daily</title><link rel="canonical" href="{canonical}">
            <meta property="article:published_time" content="2026-03-21 01:15"></head><body><nav>NOISE</nav>
            <article><h1>{title}</h1><p>{"</p><p>".join(paragraphs)}</p></article><footer>NOISE</footer></body></html>"""

    canonicals = {"/s/1?from=rss": "/s/1", "/amp/1": "/s/1", "/s/2": "/detail.aspx", "/s/3": "/detail.aspx"}
    server = serve({path: page(canonical) for path, canonical in canonicals.items()})
    server.answers["/rss"] = feed(dict.fromkeys(canonicals, story(1)))
    added(store, OUTLET.replace("https://daily.example", server.url))
    assert [site.source.name for site in choose(store)][-1] == "daily"

    for count in (3, 0):
        server.requests.clear()
        assert [each.stored for each in crawl(store, choose(store, ["daily"]), Options(delay=0))] == [count]
    assert server.requests == ["/robots.txt", "/rss"]
    assert sorted(row["url"] for row in stored(store)) == [f"{server.url}/s/{number}" for number in (1, 2, 3)]
    assert {(row["title"], row["text"], row["extraction"], str(row["published_at"])) for row in stored(store)} == {
        (title, "\n".join(paragraphs), "library", "2026-03-20 20:45:00+00:00")
    }
    assert source_health(store)[0].healthy


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (OUTLET.replace("time_zone", "timezone"), "use time_zone"),
        (OUTLET.replace("Asia/Kabul", "Kabul"), "not a time zone"),
        (OUTLET.replace('"fa"', '"ar"'), "'ar'"),
        (OUTLET.replace('"daily"', '"../daily"'), "A name has"),
        (OUTLET.replace("https://daily.example", "file://"), "starts with https://"),
        (OUTLET.replace("feed", "front_page"), "needs an article_path"),
        (OUTLET.replace("[[source]]", "[source]"), r"\[\[source\]\]"),
        (OUTLET + 'body = "div["', "not a CSS selector"),
        (OUTLET + 'body = "p::text"', "not a CSS selector"),
        (OUTLET + 'article_path = "("', "not a regular expression"),
        (OUTLET + "body = div", "line 6"),
        (OUTLET + "body = " + "[" * 50_000, "not valid TOML"),
        (OUTLET * 2, "twice"),
        ("", "no"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_mistake_is_named_and_adds_nothing(store, text, message):
    with pytest.raises(HewalError, match=message):
        added(store, text)
    assert all_sources(store) == BUILT_IN


def test_files_are_added_to_one_another(store):
    assert added(store, "\ufeff" + OUTLET.replace("\n", "\r\n")) == ["daily"]
    assert added(store, OUTLET.replace("daily", "weekly")) == ["weekly"]
    with pytest.raises(HewalError, match="already has daily"):
        added(store, OUTLET)
    assert list(all_sources(store))[-2:] == ["daily", "weekly"]


def test_a_redesign_is_reported_and_repaired_under_the_same_ids(store, serve):
    def redesigned(page):
        page = page.replace('itemprop="articleBody" class="item-text">', 'class="story"><p class="tip">مشهد</p>')
        return page.replace("article:published_time", "when")

    def places():
        with connect(store) as connection:
            return connection.sql("SELECT DISTINCT surface, published_on::TEXT FROM mentions").fetchall()

    answers = {path: redesigned(page) for path, page in news([1, 2, 3]).items()}
    answers["/"], _ = "<html>" + "".join(f'<a href="/news/{n}/slug">x</a>' for n in (1, 2, 3)), answers.pop("/rss")
    server = serve(answers)
    assert "markup may have changed" in str(crawl_mehr(store, server))
    tag(store)
    assert source_health(store)[0].state == "markup_changed" and ("تهران", None) in places()
    before = stored(store)
    assert all("مشهد" in row["text"] for row in before)  # Mashhad
    Articles(store).remove([before.pop()["article_id"]])

    added(store, '[[source]]\nname = "mehr"\nbody = ".story"\ndrop = ".tip"\ndate = "meta[property=when]"')
    server.requests.clear()
    assert "2 articles mended, 0 recovered" in hewal("crawl", "--repair", "--store", store.root).stderr

    assert not server.requests and source_health(store)[0].healthy
    for old, new in zip(before, stored(store), strict=True):
        told = story(int(new["url"].split("/")[4]))
        assert (new["article_id"], new["published_at"]) == (old["article_id"], told.published)
        assert new["text"].split("\n") == told.paragraphs
    assert "تهران" in dict(places()) and not [row for row in places() if row[0] == "مشهد" or row[1] is None]
    assert repair(store).mended == 0


def test_pages_are_kept_for_as_long_as_was_last_asked(store):
    def kept_after_a_run(name, **options):
        history.begin(store, choose(store, [name])[0], Options(**options), time.time())
        return [page.article_id for batch in pages.kept(store) for page in batch]

    kept_after_a_run("mehr", keep_days=365)
    kept_after_a_run("yjc")
    ages = [("mehr", 200), ("mehr", 400), ("yjc", 80), ("yjc", 100)]
    now = NOW.timestamp()
    pages.keep(store, [pages.Page(str(days), name, now - days * history.DAY, Link(""), b"") for name, days in ages])
    assert kept_after_a_run("mehr") == ["200", "80"]
