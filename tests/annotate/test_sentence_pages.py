from playwright.sync_api import expect

from hewal.pipeline.run import tag
from hewal.review import settings
from hewal.review.verdicts import verdicts
from tests.annotate.annotator import SENTENCES, names_shown, press, press_in_another_layout, ready, saved, start
from tests.entities.tagged import add, rows

# 😀 Azad Karim went from Koya to Ranya <b>. Then he came back.
ARTICLE = "😀 [ئازاد PER] کەریم لە [کۆیە ORG] چووە ڕانیە <b>"


def labelled(store):
    return [[(each.sentence.text[start:end], label) for start, end, label in each.spans] for each in verdicts(store)]


def test_guesses_are_filled_in_changed_saved_and_taken_back(page, site, store):
    add(store, *SENTENCES)
    settings.set_double_share(store, 0)
    start(page, f"{site}/ckb/sentences", "Shilan")
    ready(page)
    assert ("هەولێر", "LOC") in names_shown(page)
    text = page.locator("#editor").text_content()

    press(page, "Home Shift+End 0 Home Shift+ArrowLeft")
    press_in_another_layout(page, "Digit3", "٣")
    press(page, "Enter")
    ready(page)
    expected = [(" ".join(text.split()[:2]), "ORG")]
    assert labelled(store) == [expected] and page.locator("#editor").text_content() != text

    press(page, "u")
    ready(page)
    assert names_shown(page) == expected and not labelled(store)
    for _ in SENTENCES:
        press(page, "s")
        ready(page)
    expect(page.locator("#about")).to_contain_text("No sentence is left")
    assert not labelled(store)


def test_two_people_label_blind_and_a_third_settles(page, new_page, site, store):
    add(store, SENTENCES[0])
    start(page, f"{site}/ckb/agreement", "Nasrin")
    page.get_by_label("Share").fill("100")
    with page.expect_navigation():
        press(page, "Enter")
    tabs = {"Karwan": new_page(), "Shilan": new_page()}
    for name, tab in tabs.items():
        start(tab, f"{site}/ckb/sentences", name)
        ready(tab)
        assert names_shown(tab) == []
        press(tab, "ArrowLeft " * 5 + "2")
    press(tabs["Shilan"], "Home 3")
    for tab in tabs.values():
        press(tab, "Enter")
    for tab in tabs.values():
        saved(tab)

    page.reload()
    # They agree on 8 of 9 words, where chance gives 57 of 81; and on one name, of one and of two.
    expect(page.locator("td")).to_have_text(["Karwan · Shilan", "1", "0.62", "0.67"])
    assert not any(each.trains for each in verdicts(store))

    page.get_by_role("link", name="1 to settle").press("Enter")
    ready(page)
    assert names_shown(page) == [("هەولێر", "LOC")]
    expect(page.locator("mark.differs")).to_have_text(["شاندێکی"])
    key = page.locator(".reading", has_text="Shilan").locator("kbd").text_content()
    press(page, f"Key{key} Enter")
    expect(page.locator("#about")).to_have_text("Nothing is left to settle.")
    assert labelled(store) == [[("شاندێکی", "ORG"), ("هەولێر", "LOC")]]


def test_a_mention_is_corrected_from_its_article(page, site, store):
    add(store, ARTICLE)
    start(page, f"{site}/", "Shilan")
    page.goto(f"{site}/correct?article_id=a0")
    press(page, "Escape")
    page.locator("article a", has_text="کۆیە").press("Enter")
    with page.expect_navigation():
        press(page, "Tab Enter")
    expect(page.locator(".selected")).to_have_text("کۆیە")
    press(page, "2 p Shift+ArrowLeft 1")
    page.locator(".word", has_text="ڕانیە").click()
    page.locator("[data-label=LOC]").click()
    with page.expect_navigation():
        press(page, "Enter")
    expect(page.locator("article mark")).to_have_text(["ئازاد کەریم", "کۆیە", "ڕانیە"])
    query = "SELECT start_char, surface, label, model FROM entity_mentions ORDER BY 1"
    corrected = [(2, "ئازاد کەریم", "PER", "review"), (17, "کۆیە", "LOC", "review"), (27, "ڕانیە", "LOC", "review")]
    assert rows(store, query) == corrected

    assert tag(store, workers=1).retagged == 1  # with the shipped model, in place of the marks above
    page.reload()
    expect(page.locator("article mark")).to_have_text(["ئازاد کەریم", "کۆیە", "ڕانیە"])
    assert rows(store, query) == corrected


def test_every_sentence_of_an_article_is_reached_by_keys(page, site, store):
    add(store, "باران باری. بەفر نەباری.", title="کەشوهەوا")  # Weather: it rained. It didn't snow.
    start(page, f"{site}/correct?article_id=a0&field=title", "Shilan")
    for key, text in [("PageDown", "باران باری."), ("PageDown", "بەفر نەباری."), ("PageUp", "باران باری.")]:
        with page.expect_navigation():
            press(page, key)
        expect(page.locator("#editor")).to_have_text(text)


def test_two_corrections_at_once_become_a_disagreement(page, new_page, site, store):
    add(store, ARTICLE)
    start(page, f"{site}/correct?article_id=a0&start=17", "Shilan")
    start(other := new_page(), page.url, "Karwan")
    with page.expect_navigation():
        press(page, "2 Enter")
    press(other, "0 Enter")
    expect(other.locator("#disputed")).to_be_visible()
    assert [set(each.standing) for each in verdicts(store)] == [{"Shilan", "Karwan"}]


def test_a_sentence_stays_on_the_screen_until_it_is_saved_once(page, site, store):
    add(store, *SENTENCES)
    start(page, f"{site}/ckb/sentences", "Shilan")
    ready(page)
    page.route("**/save", lambda route: route.abort())
    press(page, "Home Shift+End 5 Enter")
    page.get_by_role("button", name="Give up").click()
    expect(page.locator("#refused")).to_contain_text("Given up: this sentence")
    assert [label for _, label in names_shown(page)] == ["MISC"] and not labelled(store)

    page.unroute("**/save")
    page.route("**/save", lambda route: (route.fetch(), route.abort()), times=1)  # only the answer is lost
    press(page, "x Enter")
    ready(page)
    assert [len(each.readings) for each in verdicts(store)] == [1]
