from playwright.sync_api import expect

from hewal.warehouse.gazetteer import history
from tests.annotate.annotator import NAMES, add_candidates, press, press_in_another_layout, saved, start
from tests.entities.tagged import add, counts


def standing(store):
    return [(each.action, each.name, each.decided_by) for each in history.in_force(history.read(store))]


def test_each_decision_is_one_key(page, site, store):
    add_candidates(store)
    start(page, f"{site}/ckb/candidates", "شیلان")
    expect(page.locator("#name")).to_have_text(NAMES[0])
    expect(page.locator("#examples mark")).to_have_text([NAMES[0]] * 3)
    press_in_another_layout(page, "KeyA", "ش")
    press(page, "r s b 3")
    saved(page)
    actions = ["accept", "reject", "skip", "boundary", "relabel"]
    assert standing(store) == [(action, name, "شیلان") for action, name in zip(actions, NAMES, strict=False)]
    found = counts(store, "name, label")
    assert (NAMES[1], "PER") not in found and found[NAMES[4], "ORG"] == 7

    press(page, "u")
    expect(page.locator("#name")).to_have_text(NAMES[4])
    page.reload()
    expect(page.locator("#name")).to_have_text(NAMES[4])
    press(page, "u")
    expect(page.locator("#name")).to_have_text(NAMES[3])
    assert [each[0] for each in standing(store)] == actions[:3]


def test_the_right_words_can_be_chosen(page, site, store):
    add(store, *[f"😀 <i>{copy}</i> [ئازاد PER] زەنگەنە هات." for copy in range(3)])  # Azad Zangana came
    start(page, f"{site}/ckb/candidates", "Shilan")
    expect(page.locator("#examples blockquote").first).to_contain_text("</i>")
    press(page, "c Shift+ArrowLeft Enter")
    saved(page)
    assert counts(store) == {"ئازاد زەنگەنە": 3}


def test_a_held_key_decides_one_name(page, site, store):
    add_candidates(store)
    start(page, f"{site}/ckb/candidates", "Shilan")
    expect(page.locator("#name")).to_have_text(NAMES[0])
    for _ in range(4):
        page.keyboard.down("r")
    saved(page)
    assert len(standing(store)) == 1


def test_two_people_get_different_names(page, new_page, site, store):
    add_candidates(store, [f"{name.split()[0]} {other.split()[1]}" for name in NAMES[:4] for other in NAMES])
    shown = []
    for tab, name in [(page, "Shilan"), (new_page(), "Karwan")]:
        start(tab, f"{site}/ckb/candidates", name)
        expect(tab.locator("#name")).to_be_visible()
        shown.append(tab.locator("#name").text_content())
    assert shown[0] != shown[1]


def test_the_second_to_decide_a_name_is_told(page, new_page, site, store):
    add_candidates(store, NAMES[:1])
    other = new_page()
    for tab, name in [(page, "Shilan"), (other, "Karwan")]:
        start(tab, f"{site}/ckb/candidates", name)
        expect(tab.locator("#name")).to_have_text(NAMES[0])
    press(page, "a")
    saved(page)
    press(other, "r")
    expect(other.locator("#refused")).to_contain_text("Shilan has just decided this name (accept)")
    expect(other.locator("#about")).to_contain_text("No candidate is left")
    assert standing(store) == [("accept", NAMES[0], "Shilan")]


def test_a_decision_whose_answer_was_lost_is_made_once(page, site, store):
    add_candidates(store)
    start(page, f"{site}/ckb/candidates", "Shilan")
    expect(page.locator("#name")).to_have_text(NAMES[0])
    page.route("**/decide", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "r")
    expect(page.locator("#stuck")).to_contain_text("Not saved yet")
    saved(page)
    assert standing(store) == [("reject", NAMES[0], "Shilan")]


def test_a_likely_alias_is_merged_with_one_key(page, site, store):
    add(store, *[f"[مەسعوود زەنگەنە PER] {copy}" for copy in range(5)], *[f"[مەسعوود زەنگنە PER] {c}!" for c in "abc"])
    start(page, f"{site}/ckb/candidates", "Shilan")
    expect(page.locator("#name")).to_have_text("مەسعوود زەنگەنە")
    press(page, "s")
    expect(page.locator("#other")).to_contain_text("مەسعوود زەنگەنە")
    press(page, "m")
    saved(page)
    assert counts(store) == {"مەسعوود زەنگەنە": 8}
