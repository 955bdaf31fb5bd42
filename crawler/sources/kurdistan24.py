"""Kurdistan24's Sorani edition. One scraper had to work around Cloudflare, which Hewal would report instead."""

import re

from ..source import Markup, Source

KURDISTAN24 = Source(
    name="kurdistan24",
    language="ckb",
    time_zone="Asia/Baghdad",
    home="https://www.kurdistan24.net",
    routes=("/ckb/rss.xml", "/ckb/rss", "/ckb", *(f"/ckb/list/category/{number}" for number in (9, 10, 12))),
    article_path=re.compile(r"^/ckb/story/(?P<id>\d+)(?:[/-]|$)"),
    markup=Markup(body=("div.reader-content",), title=("article h1",)),
    evidence="indirect",
    own_names=("کوردستان24", "کوردستان 24", "کوردستان٢٤", "Kurdistan 24"),
)
