import json
import re
from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from bench.extraction import saved_page
from hewal.crawler.extraction.story import extract
from hewal.crawler.identity import article_id
from hewal.crawler.listings import Link, read_listing
from hewal.crawler.site import Site
from hewal.crawler.source import Markup
from hewal.crawler.sources import BUILT_IN
from hewal.jobs.demo.site import feed, sitemap
from tests.conftest import hewal

from .fixtures import FIXTURES
from .server import NOW, crawl_all, stored, story


def test_every_source_is_crawled_in_its_own_markup(store, serve):
    servers = {}
    for name, source in BUILT_IN.items():
        fixture = FIXTURES[name]
        links = {source.home + fixture.path: story(1), f"{source.home}/photo/5/x": story(2)}
        if "sitemap" in fixture.route:
            listing = sitemap(links)
        elif re.search("rss|api", fixture.route):
            listing = feed(links)
        else:
            listing = f'<html><a href="/about">x</a><a href="{fixture.path}#comments">x</a></html>'
        servers[name] = serve({fixture.route: listing, fixture.path: fixture.page})

    outcomes = crawl_all(store, servers)

    for name, source in BUILT_IN.items():
        fixture, (article,) = FIXTURES[name], stored(store, name)
        assert str(outcomes[name]) == f"{name}: 1 new article."
        assert [article["title"], *article["text"].split("\n")] == list(fixture.words), name
        assert article["published_at"] == datetime(2026, 3, 20, 22, 15, tzinfo=UTC), name
        assert article["published_on"] == date(2026, 3, 21), name
        assert (article["language"], article["extraction"]) == (source.language, "selectors")
        assert article["url"] == source.home + fixture.path
        assert article["article_id"] == article_id("any name", url=source.home + fixture.path)
        (agent,) = servers[name].agents
        assert agent.startswith("Hewal/")


def test_sources_are_listed_and_paused(tmp_path):
    def listed():
        return {row["source"]: row for row in json.loads(hewal("sources", "--format", "json", *where).stdout)}

    where = ["--store", tmp_path / "store"]
    by_default = {name for name, row in listed().items() if row["default"]}
    assert by_default == {"rudaw", "voa", "mehr", "khabaronline", "hamshahri", "asriran", "yjc"}
    assert not (tmp_path / "store").exists()
    hewal("sources", "pause", "YJC", *where)
    assert [name for name, row in listed().items() if row["paused"]] == ["yjc"]
    assert "did you mean rudaw?" in hewal("sources", "resume", "rudav", *where, check=False).stderr


ISNA = ("روانچی: در ارتباط با مواضع نامناسب اخیر مقامات انگلیسی در مورد ایران", "2017-01-18 11:29:36", 10,
        "معاون اروپا و آمریکای", "مشروح گفت")  # fmt: skip


@pytest.mark.parametrize("with_selectors", [True, False])
@pytest.mark.parametrize(
    ("name", "pattern", "title", "published", "lines", "opening", "last"),
    [
        ("isna", "isna/article*2025*", *ISNA),
        ("isna", "isna/article*wayback*", *ISNA),
        ("asriran", "same-cms/*499654*", "انتخابات 96 به", "2017-05-18 18:27:00", 42, "پایگاه اطلاع", "سخنگوی سازمان"),
        ("voa", "same-cms/voa-english*", "America's child care", "2024-04-28 07:00:00", 26, "After a", '"Our country'),
        ("rudaw", "rudaw", "DEM Parti kesin", "2025-07-03 14:23:00", 10, "Haber Merkezi", "“Jiyan Ormanlı;"),
    ],
)
def test_real_pages(shared, with_selectors, name, pattern, title, published, lines, opening, last):
    source = BUILT_IN[name] if with_selectors else replace(BUILT_IN[name], markup=Markup())
    found = extract(source, saved_page(shared / "pages", pattern), Link(""), NOW)
    paragraphs = found.text.removeprefix("AUBURN, Wash. —\n").split("\n")
    assert found.extraction == ("selectors" if with_selectors else "library")
    assert found.title.startswith(title) and not re.search(r"\||ایسنا", found.title)
    assert str(found.published.at) == f"{published}+00:00"
    assert (len(paragraphs), paragraphs[0][: len(opening)], paragraphs[-1][: len(last)]) == (lines, opening, last)


def test_rudaws_payload_gives_the_same_text_as_its_html(shared):
    page = saved_page(shared / "pages", "rudaw")
    without_html = re.sub(r"<article.*</article>", "", page, flags=re.S)
    assert "tts-word" not in without_html
    assert extract(BUILT_IN["rudaw"], without_html, Link(""), NOW) == extract(BUILT_IN["rudaw"], page, Link(""), NOW)


@pytest.mark.parametrize(("name", "pattern", "least"), [("mehr", "mehr/rss*", 1), ("asriran", "asriran/rss*", 3),
                                                        ("isna", "isna/home*", 100)])  # fmt: skip
def test_real_listings(shared, name, pattern, least):
    site, listing = Site(BUILT_IN[name]), read_listing(saved_page(shared / "pages", pattern).encode())
    articles = [link for link in listing.links if site.article_url(site.resolve(link.url))]
    assert len(articles) >= least
    assert listing.kind == "page" or all(link.title and link.published for link in articles)
