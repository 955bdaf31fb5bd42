"""In real Chromium. The `page` fixture fails a test on any script error, dialog or request to another host."""

from urllib.parse import parse_qs, quote, urlsplit

from .news import MARKUP, csv_rows

DRAWN = "document.querySelector('hewal-chart').chart?.data.datasets.map((each) => each.data)"
# Selects the first of these words in the article's text.
SELECT = """(words) => {
  const spans = [...document.querySelectorAll("article p span")];
  const node = spans.find((each) => each.textContent.includes(words)).firstChild;
  const start = node.data.indexOf(words);
  getSelection().setBaseAndExtent(node, start, node, start + words.length);
}"""


def parameters(url):
    return parse_qs(urlsplit(url).query, keep_blank_values=True)


def drawn(page):
    return page.wait_for_function(f"() => {DRAWN}").json_value()


def test_from_the_overview_to_a_sentence_with_every_view_in_the_address(page, site):
    page.goto(site)
    assert drawn(page)[0][:3] == [1, 2, 5]
    page.get_by_label("From").fill("2026-06-02")
    page.get_by_text("More filters").click()
    page.get_by_role("checkbox", name="rudaw").check()
    page.get_by_role("button", name="Apply").click()
    page.wait_for_url("**/?since=2026-06-02&source=rudaw")

    page.locator("#top").get_by_role("link", name="هەولێر").click()
    page.get_by_role("link", name="Mentions").click()
    page.get_by_label("Compare with").fill("Baghdad")
    page.keyboard.press("Enter")
    page.wait_for_url("**compare=Baghdad")
    lines, address = drawn(page), page.url
    assert [line[:4] for line in lines] == [[2, 1, None, 1], [1, 1, None, 1]]
    assert parameters(address).keys() == {"name", "since", "source", "measure", "compare"}

    page.locator("hewal-chart").hover(position={"x": 40, "y": 100})
    tooltip = page.wait_for_function("() => document.querySelector('hewal-chart').chart.tooltip.body?.[0].lines[0]")
    assert "2 of 2 articles" in tooltip.json_value()

    with page.expect_download() as download:
        page.locator("#trend").get_by_role("link", name="CSV").click()
    assert [row["mentions"] for row in csv_rows(download.value.path().read_bytes())[:4]] == ["2", "1", "", "1"]

    page.locator(".headline").first.click()
    assert page.locator("mark.shown").inner_text() == "هەولێر"
    page.goto(address)
    assert drawn(page) == lines


def test_text_runs_right_to_left_in_the_bundled_font(page, site):
    page.goto(f"{site}/article/emoji")
    page.evaluate("document.fonts.ready")
    first, second = (page.locator("article p").nth(1).locator("> *").nth(at).bounding_box() for at in (0, 1))
    assert first["x"] > second["x"]

    page.locator("article h1").evaluate("(title) => { title.textContent = 'ڕ ڵ ێ ۆ ە ڤ ھ ژ گ چ پ ی ک ۱۲۳ ١٢٣'; }")
    tools = page.context.new_cdp_session(page)
    tools.send("DOM.enable")
    tools.send("CSS.enable")
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    title = tools.send("DOM.querySelector", {"nodeId": root, "selector": "article h1"})
    fonts = tools.send("CSS.getPlatformFontsForNode", title)["fonts"]
    assert [(font["familyName"], font["isCustomFont"]) for font in fonts] == [("Vazirmatn", True)]


def test_any_mention_or_missed_name_leads_to_its_correction(page, site):
    page.goto(f"{site}/article/emoji")
    correct = page.get_by_role("link", name="Correct", exact=True)
    page.locator("article h1 mark").click()
    assert "Duhok" in page.locator("#popup").inner_text()
    assert parameters(correct.get_attribute("href")) == {"article_id": ["emoji"], "field": ["title"], "start": ["7"]}
    page.keyboard.press("Escape")
    assert not correct.is_visible()

    page.evaluate(SELECT, "ئاکرێ")
    correct.click()
    page.wait_for_url("**/annotate/**")
    assert parameters(page.url) == {"article_id": ["emoji"], "field": ["text"], "start": ["26"]}  # in code points
    page.get_by_label("Your name").fill("Test")
    page.keyboard.press("Enter")
    page.get_by_text("جوانە").first.wait_for()


def test_names_stay_text_and_nothing_overflows_a_phone(page, site):
    def check():
        assert MARKUP in page.locator("main").inner_text()
        assert page.locator("main img, main script, a[href^='javascript']").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, page.url

    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{site}/?by=source")
    check()
    page.get_by_role("searchbox").fill(MARKUP)
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: "q" in parameters(url))
    check()
    page.locator("#exact a.name").click()
    page.wait_for_load_state()
    check()
    assert all(part in page.title() for part in MARKUP.split('"')) and drawn(page)  # a name loses its quote marks
    page.locator(".headline").first.click()
    page.locator("article mark.ORG").click()
    check()
    page.goto(f"{site}/?source={quote(MARKUP)}x")
    assert page.locator("main img").count() == 0 and "no source called" in page.locator("main").inner_text()


def test_sql_runs_from_the_keyboard(page, site):
    page.goto(f"{site}/sql")
    editor = page.get_by_label("SQL")
    editor.fill("SELECT article_id, title, 1 / 4 AS share\nFROM articles WHERE url LIKE 'java%' LIMIT 1")
    editor.press("Control+Enter")
    page.wait_for_url(lambda url: "q" in parameters(url))
    assert [each.strip() for each in page.locator("#result td").all_inner_texts()][1:] == [MARKUP, "0.25"]
    page.locator("#result td a").click()
    assert page.locator("article h1").inner_text() == MARKUP
