"""A person at the keyboard, and news for them to label."""

from playwright.sync_api import expect

from tests.entities.tagged import add

SENTENCES = [
    "شاندێکی بازرگانی بەیانی زوو گەیشتە [هەولێر LOC] بۆ کۆبوونەوە.",  # a trade delegation reached Erbil
    "نرخی سەوزە و میوە لە بازاڕەکانی [هەولێر LOC] زۆر دابەزی.",  # prices fell in Erbil's markets
    "خوێندکارانی زانکۆ پێشانگایەکی کتێبیان لە [هەولێر LOC] کردەوە.",  # students opened a book fair in Erbil
]
# Names that no list knows, most mentioned first.
NAMES = ["ئازاد زەنگەنە", "شیلان بەرزنجی", "کاروان هەورامی", "نەرمین جاف", "ڕێباز گەردی", "هێمن سوورچی"]


def add_candidates(store, names=NAMES):
    texts = [
        f"دوێنێ [{name} PER] وتاری ژمارە {100 * rank + copy} پێشکەش کرد."  # yesterday … gave speech number …
        for rank, name in enumerate(names)
        for copy in range(3 * (len(names) - rank) + 1)
    ]
    add(store, *texts)


def start(page, address, name):
    page.goto(address)
    page.get_by_label("Your name").fill(name)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def press_in_another_layout(page, code, character):
    session = page.context.new_cdp_session(page)
    for kind in ("keyDown", "keyUp"):
        session.send("Input.dispatchKeyEvent", {"type": kind, "code": code, "key": character})


def saved(page):
    expect(page.locator("#saving")).to_have_text("Saved")
    expect(page.locator("#saving")).to_be_visible()


def ready(page):
    expect(page.locator("#task")).to_have_attribute("aria-busy", "false")


def names_shown(page):
    return [(mark.text_content(), mark.get_attribute("data-tag")) for mark in page.locator("#editor mark").all()]
