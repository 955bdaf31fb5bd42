"""Voice of America's Sorani service and Radio Farda, which publish with the Pangea CMS."""

import re
from dataclasses import replace

from ..source import Markup, Source

VOA = Source(
    name="voa",
    language="ckb",
    time_zone="Asia/Baghdad",
    home="https://www.dengiamerika.com",
    routes=("/api/", "/api/z_itvl-vomx-tpevgkr", "/sitemap.xml", "/"),
    article_path=re.compile(r"^/a/(?:[^/]+/)?(?P<id>\d+)\.html$"),
    markup=Markup(
        body=("#article-content .wsw", ".body-container .wsw", ".wsw", ".body-container"),
        title=("h1.title",),
        lead=(".intro",),
        section=(".category a",),
        drop=(".wsw__embed", ".media-block", ".c-mmp"),
        skips_media=True,
    ),
    evidence="recent scraper",
    own_names=("دەنگی ئەمەریکا", "دەنگی ئەمریکا", "dengiamerika"),
)
RADIOFARDA = replace(
    VOA,
    name="radiofarda",
    language="fa",
    time_zone="Asia/Tehran",
    home="https://www.radiofarda.com",
    routes=("/api/zrttpol-vomx-tpeoogpi", "/sitemap.xml", "/"),
    evidence="indirect",
    own_names=("رادیو فردا", "Radio Farda"),
)
