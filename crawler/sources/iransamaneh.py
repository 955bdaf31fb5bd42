"""The sites that publish with the Iran Samaneh CMS."""

import re
from dataclasses import replace
from datetime import date

from ...text.jalali import to_jalali
from ..source import PAGE, Markup, Source


def day_archive(day: date) -> str:
    written = "{}/{:02}/{:02}".format(*to_jalali(day))
    return f"/fa/archive?rpp=100&p={PAGE}&from_date={written}&to_date={written}"


ASRIRAN = Source(
    name="asriran",
    language="fa",
    time_zone="Asia/Tehran",
    home="https://www.asriran.com",
    routes=("/fa/rss/allnews", "/fa-sitemap-news", "/", *(f"/fa/rss/1/{number}" for number in (1, 3, 4, 5, 6))),
    article_path=re.compile(r"^/fa/news/(?P<id>\d+)(?:/|$)"),
    archive=day_archive,
    markup=Markup(
        body=(".baznashr-body", "#newsMainBody", "div.body"),
        # The first h1 is the site's name, hidden.
        title=(".title-news", ".baznashr-title", "h1.title", "div.title h1", "h1.Htag"),
        lead=(".subtitle",),
        date=(".news_pdate_c", ".date-color-news"),
        section=(".news_path a:last-of-type",),
        drop=(".path_bottom_body", ".tags_title"),
    ),
    evidence="same CMS",
    own_names=("عصر ایران", "عصرایران"),
)
YJC = replace(
    ASRIRAN,
    name="yjc",
    home="https://www.yjc.ir",
    routes=("/fa/rss/allnews", "/"),
    own_names=("باشگاه خبرنگاران جوان", "باشگاه خبرنگاران"),
)
