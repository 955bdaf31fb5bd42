import gzip
import json
from dataclasses import replace
from datetime import UTC, date, datetime
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hewal.crawler.extraction.html import paragraphs, parse
from hewal.crawler.extraction.story import extract
from hewal.crawler.failures import PageError
from hewal.crawler.listings import Link, read_listing
from hewal.crawler.source import Markup
from hewal.crawler.sources import BUILT_IN

from .fixtures import FA, FIXTURES
from .server import NOW

MEHR, NO_SELECTORS = BUILT_IN["mehr"], replace(BUILT_IN["mehr"], markup=Markup())


def read(body, head="", source=MEHR, link=None):
    return extract(source, f"<html><head>{head}</head><body>{body}</body></html>", link or Link(""), NOW)


def in_body(html):
    return f'<div class="item-text">{html}</div>'


def reason(call, *arguments, **options):
    with pytest.raises(PageError) as error:
        call(*arguments, **options)
    return error.value.reason


def test_paragraphs():
    html = """a<b>b</b> <a href="/x">c</a><br>d<!-- no -->e<p>f&nbsp; g\n h</p><p>&zwnj;</p><p hidden>no</p>i
              <table><tr><td>j</td><td>k</td></tr></table><p>- <a href="/y"><b>no</b></a></p>l\0m\x07"""
    assert read(in_body(html) + "no").text.split("\n") == ["ab c", "de", "f g h", "i", "j k", "lm"]


@given(st.lists(st.text("abپێ<>&\"'😀 ", min_size=1).map(lambda text: " ".join(text.split())).filter(bool), max_size=6))
def test_text_comes_back_as_it_was_written(lines):
    html = "".join(f"<p><span>{escape(line[:2])}</span>{escape(line[2:])}</p>" for line in lines)
    assert paragraphs(parse(f"<div>{html}</div>")) == lines


@settings(max_examples=40)
@given(
    st.sampled_from(sorted(FIXTURES)), st.integers(0, 900), st.integers(0, 200), st.text(st.characters(), max_size=9)
)
def test_a_damaged_page_gives_a_story_or_a_reason(name, at, cut, noise):
    page = FIXTURES[name].page
    try:
        found = extract(BUILT_IN[name], page[:at] + noise + page[at + cut :], Link(""), NOW)
    except PageError as error:
        assert error.reason in ("no_text", "not_an_article")
    else:
        assert b"\0" not in found.text.encode() and all(line == line.strip() != "" for line in found.text.split("\n"))


@pytest.mark.parametrize(
    ("body", "head"),
    [
        ('<h1 class="title">خبرگزاری مهر</h1>', '<meta property="og:title" content="A - B | خبرگزاری مهر">'),
        ("<h1>World</h1><h1>A - B</h1>", "<title>A - B | Site</title>"),
        ('<h1 class="title">World</h1>', '<meta name="article:section" content="World"><title>A - B - World</title>'),
    ],
)
def test_the_title_is_neither_the_sites_name_nor_the_sections(body, head):
    assert read(body + in_body("text"), head).title == "A - B"


def test_the_feeds_date_stands_in_for_the_pages():
    link = Link("", "Title", "20 Oct 2026 23:55:42 +0000")
    found = read(in_body("text"), '<meta property="article:published_time" content="2099-01-01">', link=link)
    assert (found.title, found.published) == ("Title", (datetime(2026, 10, 20, 23, 55, 42, 0, UTC), date(2026, 10, 21)))
    assert read(in_body("text") + '<time datetime="2026-01-01"></time><time datetime="2026-01-02">').published is None


def test_of_several_times_the_one_under_the_headline_is_the_storys():
    before, own, after = (f'<time datetime="2026-01-0{day}"></time>' for day in (1, 2, 3))
    assert read(f'{before}<h1 class="title">A</h1>{own}{in_body("text")}{after}').published.on == date(2026, 1, 2)


def test_a_jalali_date_that_is_repeated_in_english():
    page = '<div class="news_pdate_c">۰۰:۱۰ - ۲۸ مهر ۱۴۰۵ - 20 October 2026</div><div class="body">text</div>'
    assert read(page, source=BUILT_IN["asriran"]).published.at == datetime(2026, 10, 19, 20, 40, tzinfo=UTC)


def test_the_library_takes_over_when_the_markup_changes():
    page = FIXTURES["mehr"].page.replace('itemprop="articleBody" class="item-text"', 'class="article-content"')
    found = extract(MEHR, page, Link(""), NOW)
    assert (found.extraction, found.title, found.text.split("\n")) == ("library", FA[0], list(FA[1:]))


def test_with_no_selectors_the_lead_is_the_one_above_the_body():
    headline, lead = f"<h1>{FA[0]}</h1>", f'<p class="story-lead">{FA[1]}</p>'
    body = f'<div itemprop="articleBody"><p>{FA[2]}</p><p>{FA[3]}</p></div>'
    head = '<meta property="og:type" content="article">'
    assert read(headline + lead + body, head, NO_SELECTORS).text.split("\n") == list(FA[1:])
    assert read(headline + body + lead, head, NO_SELECTORS).text.split("\n") == list(FA[2:])


def test_an_empty_body_is_a_news_flash_unless_the_story_has_moved():
    top = f'<h1 class="title">{FA[0]}</h1><p class="summary">{FA[1]}</p>{in_body("")}'
    assert (read(top).extraction, read(top).text) == ("selectors", FA[1])
    lines = [f"{FA[2]} {number}" for number in range(12)]
    moved = read(f'{top}<div class="article-content"><p>{"</p><p>".join(lines)}</p></div>')
    assert (moved.extraction, moved.text.split("\n")) == ("library", [FA[1], *lines])


def test_pages_that_are_not_stories():
    video = '<script type="application/ld+json">{"@type": "VideoObject"}</script>'
    assert reason(read, '<div class="wsw">blurb</div>', video, BUILT_IN["voa"]) == "not_an_article"
    for notice in ("We will be back in a few minutes. " * 20, "به زودی برمی گردیم."):  # we will be back soon
        assert reason(read, f"<h1>Maintenance</h1><p>{notice}</p>", link=Link("", "The feed's title")) == "no_text"
    assert reason(read, in_body("<video></video>") + f"<p>{'menu ' * 200}</p>") == "no_text"
    payload = json.dumps('6:{"article":{"id":1,"content":null,"videoOnly":true}}')
    script = f"<script>self.__next_f.push([1,{payload}])</script><article><p>{'other story ' * 99}</p></article>"
    assert reason(read, script, source=BUILT_IN["rudaw"]) == "no_text"
    assert reason(extract, MEHR, "", Link(""), NOW) == "no_text"


def test_limits():
    assert read(in_body("<div>" * 1500 + "deep" + "</div>" * 1500 + "<p>after</p>")).text == "deep\nafter"
    assert reason(read, in_body("start" + "<div>" * 200_000 + "deep")) == "too_complex"
    assert reason(read, "<div>" * 1500 + "deep", source=NO_SELECTORS) == "too_complex"
    assert reason(read, "<p>word</p>" * 30_000, source=NO_SELECTORS) == "too_complex"
    assert reason(read, in_body("ش" * 1_100_000)) == "too_large"
    assert read(in_body("text"), f'<script type="application/ld+json">{"[" * 200_000}</script>').text == "text"


def test_listings_that_would_blow_up():
    assert reason(read_listing, gzip.compress(b"<urlset>" + b" " * (51 << 20), 1)) == "too_large"
    assert reason(read_listing, b'<!DOCTYPE x [<!ENTITY a "aaaa">]><rss version="2.0">&a;</rss>') == "unreadable"
    assert reason(read_listing, b"\x1f\x8bnot gzip") == "unreadable"


def test_atom_and_sloppy_feeds():
    atom = """\ufeff\n<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom"><entry><title>A &amp; B</title>
              <link rel="enclosure" href="/a.mp3"/><link href="/a"/><published>2026-01-02</published></entry></feed>"""
    assert read_listing(atom.encode()).links == [Link("/a", "A & B", "2026-01-02")]
    sloppy = b'<rss version="2.0"><channel><item><link>http://x.example/?id=1&page=2</link></item></channel></rss>'
    assert read_listing(sloppy).links == [Link("http://x.example/?id=1&page=2")]
