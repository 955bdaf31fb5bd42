"""BBC News Persian."""

import re

from ..source import Markup, Source

_TOPICS = ("ckdxnwvwwjnt", "c1d8ye58xl8t", "cl8l9mvlllqt", "cnq6879k7yjt")  # Iran, world, economy, sport

BBC = Source(
    name="bbc",
    language="fa",
    time_zone="Asia/Tehran",
    home="https://www.bbc.com",
    routes=("https://feeds.bbci.co.uk/persian/rss.xml", "/persian", *(f"/persian/topics/{each}" for each in _TOPICS)),
    other_hosts=("bbc.co.uk",),
    article_path=re.compile(r"^/persian/articles/(?P<id>[a-z0-9]+)(?:\.amp|\.lite|/)?$"),
    markup=Markup(
        body=("main",),
        title=("main h1", "h1"),
        date=("main time[datetime]",),
        # Class names are generated. Bylines, promotions and lists of other stories are sections of their own.
        drop=("section[role]", "section[aria-labelledby]", "[data-e2e]", "time"),
    ),
    evidence="indirect",
    own_names=("BBC News فارسی", "بی\N{ZERO WIDTH NON-JOINER}بی\N{ZERO WIDTH NON-JOINER}سی فارسی", "BBC Persian"),
)
