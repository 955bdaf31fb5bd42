"""The demo's site: its stories in Rudaw's and Mehr's markup, served on loopback."""

import threading
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, date, datetime, time, timedelta
from email.utils import format_datetime
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple

from ...crawler.source import Source
from ...crawler.sources.nastooh import MEHR, day_sitemap
from ...crawler.sources.rudaw import RUDAW
from ...text.dates import find_zone

DAYS = 43  # the oldest story is younger than this


class Story(NamedTuple):
    title: str
    paragraphs: list[str]
    section: str
    published: datetime  # the outlet's local time


def read_stories(source: Source, today: date) -> list[Story]:
    written = tomllib.loads(Path(__file__).with_name(f"{source.language}.toml").read_text("utf-8"))
    zone = find_zone(source.time_zone)
    return [
        Story(
            f"{story['title']} {written['mark']}",
            story["text"].strip().splitlines(),
            story["section"],
            datetime.combine(today - timedelta(story["days_ago"]), time(9 + number % 9, number * 7 % 60), zone),
        )
        for number, story in enumerate(written["story"])
    ]


def build_pages(today: date) -> dict[str, str]:
    """By path. The two outlets share none, so one server does for both."""
    rudaw = {f"/sorani/categories/news/{n}": story for n, story in enumerate(read_stories(RUDAW, today), 10001)}
    mehr = {f"/news/{n}/demo": story for n, story in enumerate(read_stories(MEHR, today), 10001)}
    by_day: dict[str, dict[str, Story]] = defaultdict(dict)
    for path, story in mehr.items():
        by_day[day_sitemap(story.published.date())][path] = story
    return {
        "/robots.txt": "User-agent: *\nDisallow: /search\n",
        "/sitemap.xml": sitemap(rudaw),
        "/rss": feed(dict(list(mehr.items())[-8:])),
        **{path: sitemap(stories) for path, stories in by_day.items()},
        **{path: rudaw_page(story) for path, story in rudaw.items()},
        **{path: nastooh_page(story) for path, story in mehr.items()},
    }


def sitemap(stories: Mapping[str, Story]) -> str:
    entries = (
        f"<url><loc>{escape(url)}</loc><lastmod>{story.published.isoformat()}</lastmod></url>"
        for url, story in stories.items()
    )
    return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{"".join(entries)}</urlset>'


def feed(stories: Mapping[str, Story]) -> str:
    items = (
        f"<item><title>{escape(story.title)}</title><link>{escape(url)}</link>"
        f"<pubDate>{format_datetime(story.published)}</pubDate></item>"
        for url, story in stories.items()
    )
    return f'<rss version="2.0"><channel><title>Invented stories</title>{"".join(items)}</channel></rss>'


def rudaw_page(story: Story) -> str:
    body = "".join(
        "<p>" + " ".join(f'<span class="tts-word">{escape(word)}</span>' for word in paragraph.split()) + "</p>"
        for paragraph in ["رووداو دیجیتاڵ", *story.paragraphs]  # the byline: Rudaw Digital
    )
    return f"""<!DOCTYPE html><html lang="sorani" dir="rtl"><head><meta charset="utf-8">
<title>{escape(story.title)} | Rudaw</title><meta property="og:title" content="{escape(story.title)}">
<meta property="article:published_time" content="{story.published:%Y-%m-%d %H:%M:%S}">
<meta property="article:section" content="{escape(story.section)}"></head>
<body><nav><a href="/sorani">سەرەکی</a></nav><main><div class="animate-pulse"></div></main>
<footer>This story is invented.</footer><div hidden id="S:1">
<article><h3>هەواڵی دیکە</h3><p>کورتەی هەواڵێکی دیکە</p></article>
<h1>{escape(story.title)}</h1><article class="max-w-none text-base">{body}</article></div></body></html>"""


def nastooh_page(story: Story) -> str:
    lead, *rest = map(escape, story.paragraphs)
    body = "".join(f"<p>{paragraph}</p>" for paragraph in [*rest, "انتهای پیام"])  # the sign-off: end of message
    return f"""<!DOCTYPE html><html lang="fa" dir="rtl"><head><meta charset="utf-8">
<title>{escape(story.title)} - خبرگزاری مهر</title><meta property="og:title" content="{escape(story.title)}">
<meta property="article:published_time" content="{story.published.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}">
<meta property="article:section" content="{escape(story.section)}"></head>
<body><header><h1><a href="/">خبرگزاری مهر</a></h1></header><article>
<h1 class="title"><a href="#">{escape(story.title)}</a></h1><p class="summary introtext">{lead}</p>
<div itemprop="articleBody" class="item-text"><figure><figcaption>عکس تزیینی است</figcaption></figure>{body}
<div class="related-items"><p>خبری دیگر</p></div></div></article>
<aside><p class="introtext">خلاصه خبری دیگر</p></aside><footer>This story is invented.</footer></body></html>"""


@contextmanager
def serving(pages: Mapping[str, str]) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            page = pages.get(self.path, "")
            self.send_response(200 if page else 404)
            self.send_header("Content-Type", f"text/{'html' if page.startswith('<!') else 'plain'}; charset=utf-8")
            self.send_header("Content-Length", str(len(page.encode())))
            self.end_headers()
            self.wfile.write(page.encode())

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
