"""The agencies and papers that publish with the Nastooh CMS."""

import re
from dataclasses import replace
from datetime import date

from ...text.jalali import to_jalali
from ..source import PAGE, Markup, Source

_NEWS_SITEMAP = "/sitemap/news/sitemap.xml"


def day_sitemap(day: date) -> str:
    return "/sitemap/{}/{:02}/{:02}/sitemap.xml".format(*to_jalali(day))


def day_archive(day: date) -> str:
    year, month, day_of_month = to_jalali(day)
    return f"/archive?pi={PAGE}&ms=0&dy={day_of_month}&mn={month}&yr={year}"


def _routes(*section_ids: int) -> tuple[str, ...]:
    """A feed holds only 30 items, so the sections' feeds are read too."""
    return ("/rss", _NEWS_SITEMAP, "/", *(f"/rss/tp/{number}" for number in section_ids))


_NASTOOH = Source(
    name="",
    language="fa",
    time_zone="Asia/Tehran",
    home="",
    routes=_routes(),
    article_path=re.compile(r"^/(?:fa/)?news/(?P<id>\d+)(?:/|$)"),
    archive=day_archive,
    markup=Markup(
        body=('[itemprop="articleBody"]', ".item-text"),
        title=("h1.first-title", "h1.title"),
        lead=("p.summary", ".introtext"),
        drop=(".ads", ".related-items", ".gallery", ".item-code", ".short-link-container"),
    ),
    evidence="recent scraper",
)

MEHR = replace(
    _NASTOOH,
    name="mehr",
    home="https://www.mehrnews.com",
    routes=_routes(7, 8, 25, 6, 9),
    archive=day_sitemap,
    own_names=("خبرگزاری مهر", "Mehr News Agency", "mehrnews"),
)
KHABARONLINE = replace(
    _NASTOOH,
    name="khabaronline",
    home="https://www.khabaronline.ir",
    routes=_routes(1, 5, 2, 4, 6),
    own_names=("خبرآنلاین", "خبر آنلاین"),
    ends_with_desk_code=True,
)
HAMSHAHRI = replace(
    _NASTOOH,
    name="hamshahri",
    home="https://www.hamshahrionline.ir",
    routes=_routes(6, 11, 10, 5, 9),
    own_names=("همشهری آنلاین", "همشهری", "hamshahrionline"),
)
ISNA = replace(
    _NASTOOH,
    name="isna",
    home="https://www.isna.ir",
    routes=("/rss", "/"),
    evidence="saved page",
    own_names=("ایسنا", "خبرگزاری ایسنا"),
    challenges=True,
)
IRNA = replace(
    _NASTOOH,
    name="irna",
    evidence="same CMS",
    home="https://www.irna.ir",
    own_names=("ایرنا", "خبرگزاری ایرنا"),
    challenges=True,
)
