"""An invented story in each source's markup, with the traps that the real pages have."""

from typing import NamedTuple

# "A library opened in Erbil", and the same of Tehran; then a lead and two paragraphs about each.
CKB = ("کتێبخانەیەک لە هەولێر کرایەوە", "کتێبخانەکە دە هەزار کتێبی تێدایە.",
       "خەڵکی هەولێر دەتوانن کتێب بخوازن.", "شیلان عومەر گوتی: «بەخێربێن».")  # fmt: skip
FA = ("کتابخانه‌ای در تهران باز شد", "این کتابخانه ده هزار کتاب دارد.",
      "مردم تهران می‌توانند کتاب امانت بگیرند.", "مهسا نیک‌روش گفت: «خوش آمدید».")  # fmt: skip
# All were published at 2026-03-20 22:15 UTC, which is already 21 March, and 1 Farvardin 1405, at the outlets.

RUDAW = """<html lang="sorani"><head><title>{title} | Rudaw</title><meta property="og:title" content="{title}">
<meta property="article:published_time" content="2026-03-21 01:15:00">
<link rel="canonical" href="https://www.rudaw.net/sorani/kurdistan/210320261"></head>
<body><nav>NOISE</nav><main><div class="skeleton"></div></main><footer>NOISE</footer><div hidden id="S:1">
<article><h3>NOISE</h3><p>NOISE 19-03-2026</p></article><h1>{title}</h1><article class="max-w-none leading-7">
<p><span class="tts-word">رووداو</span> <span class="tts-word">دیجیتاڵ</span></p><p><span>{lead}</span></p>
<div>{first}<br>{second}</div></article></div></body></html>"""

NASTOOH = """<html><head><title>{title} - خبرگزاری</title>
<meta property="article:published_time" content="2026-03-20T22:15:00Z"></head><body>
<h1><a href="/service/x">NOISE</a></h1><p class="introtext">NOISE</p><h4 class="kicker">NOISE</h4>
<h1 class="title"><a href="/news/1">{title}</a></h1><p class="summary">{lead}</p>
<div itemprop="articleBody" class="item-text"><figure><img><figcaption>NOISE</figcaption></figure>
<p>{first}</p><div class="ads">NOISE</div><script>var NOISE</script><p><strong>بیشتر بخوانید:</strong></p>
<ul><li><a href="/news/2">NOISE</a></li></ul><p>{second}</p><div class="related-items"><p>NOISE</p></div>
<p>انتهای پیام/</p>{ending}</div><p class="introtext">NOISE</p></body></html>"""

ASRIRAN = """<html><head><meta property="article:published_time" content="۱۴۰۵/۰۱/۰۱ - ۰۱:۴۵"></head><body>
<h1 style="display:none">عصر ایران</h1><div class="title"><h1 class="title"><a href="#">{title}</a></h1></div>
<div class="subtitle">{lead}</div><div class="body">{first}<br><br>{second}<div class="wrapper"></div></div>
<div class="tags_title"><a href="/t">NOISE</a></div><div class="comment"><div class="body">NOISE</div></div>
</body></html>"""

YJC = """<html><body><h1>باشگاه خبرنگاران جوان</h1><div class="title-news">{title}</div>
<span class="date-color-news">تاريخ انتشار: ۰۱ فروردين ۱۴۰۵ - ۰۱:۴۵</span><strong class="subtitle">{lead}</strong>
<div class="baznashr-body"><p>{first}</p><p>{second}</p><div class="path_bottom_body">NOISE</div></div></body></html>"""

PANGEA = """<html><head><script type="application/ld+json">
{{"@type": "NewsArticle", "headline": "{title}", "datePublished": "2026-03-20 22:15:00Z"}}</script></head><body>
<h1 class="title pg-title">{title}</h1><div class="intro"><p>{lead}</p></div>
<div id="article-content"><div class="wsw"><p>{first}</p><div class="wsw__embed"><h4>NOISE</h4></div><p>{second}</p>
</div></div><div class="media-block"><time datetime="2026-01-01T00:00:00Z">NOISE</time></div></body></html>"""

KURDISTAN24 = """<html><head><meta name="article:published_time" content="2026-03-21T01:15:00+03:00"></head><body>
<h1>Kurdistan 24</h1><article><h1>{title}</h1><div class="reader-content"><p>کوردستان24</p><p>{lead}</p><p>{first}</p>
<p class="image-caption">NOISE</p><p>{second}</p></div></article></body></html>"""

BBC = """<html><head><script type="application/ld+json">{{"@graph": [{{"@type": "ReportageNewsArticle",
"datePublished": "2026-03-20T22:15:00.000Z"}}]}}</script></head><body><main role="main"><div><h1>{title}</h1></div>
<figure><p>NOISE</p></figure><section role="region" aria-labelledby="article-byline"><ul><li>NOISE</li></ul></section>
<div><time datetime="2026-03-21">NOISE</time></div><div><p><b>{lead}</b></p></div><div><p>{first}</p></div>
<section data-e2e="recommendations"><p>NOISE</p></section><div><p>{second}</p></div></main></body></html>"""


class Fixture(NamedTuple):
    route: str  # a feed, a sitemap or a front page
    path: str
    template: str
    words: tuple
    ending: str = ""

    @property
    def page(self):
        title, lead, first, second = self.words
        return self.template.format(title=title, lead=lead, first=first, second=second, ending=self.ending)


FIXTURES = {
    "rudaw": Fixture("/sitemap.xml", "/sorani/categories/kurdistan/960210", RUDAW, CKB),
    "voa": Fixture("/api/", "/a/8012345.html", PANGEA, CKB),
    "kurdistan24": Fixture("/ckb", "/ckb/story/87001/کتێبخانە", KURDISTAN24, CKB),
    "mehr": Fixture("/rss", "/news/6983317/کتابخانه-تهران", NASTOOH, FA),
    "khabaronline": Fixture("/rss/tp/5", "/news/2100001", NASTOOH, FA, "<p>۲۳۳۲۱۷</p>"),
    "hamshahri": Fixture("/sitemap/news/sitemap.xml", "/news/990001/کتابخانه", NASTOOH, FA),
    "isna": Fixture("/", "/news/1405010100146/کتابخانه", NASTOOH, FA),
    "irna": Fixture("/rss", "/news/85900001/کتابخانه", NASTOOH, FA),
    "asriran": Fixture("/fa/rss/allnews", "/fa/news/1200218/کتابخانه", ASRIRAN, FA),
    "yjc": Fixture("/fa/rss/allnews", "/fa/news/9000001/کتابخانه", YJC, FA),
    "radiofarda": Fixture("/sitemap.xml", "/a/tehran-library/33700001.html", PANGEA, FA),
    "bbc": Fixture("/persian/rss.xml", "/persian/articles/c0l1brary23o", BBC, FA),
}
