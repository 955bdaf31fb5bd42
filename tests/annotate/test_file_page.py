from pathlib import Path

from playwright.sync_api import expect

from hewal.review import uploads
from tests.annotate.annotator import press, press_in_another_layout, saved, start

WORDS = " ".join(f"w{number}" for number in range(230))


def open_file(page, site, store, name, language="ckb"):
    upload = uploads.add(store, "words.txt", WORDS.encode(), language, "Shilan")
    start(page, f"{site}/files/{upload.id}", name)
    expect(page.locator(".token")).to_have_count(100)


def tags(page, count):
    return " ".join(page.locator(".token small").all_text_contents()[:count])


def test_a_file_is_uploaded_tagged_paged_and_downloaded(page, site, tmp_path):
    (tmp_path / "<b>.txt").write_text(WORDS)
    start(page, f"{site}/ckb/files", "Shilan")
    page.set_input_files("[name=file]", tmp_path / "<b>.txt")
    page.get_by_role("button", name="Upload").press("Enter")
    expect(page.locator(".token")).to_have_count(100)
    expect(page.locator("#work h2")).to_have_text("<b>.txt")
    first, second = (page.locator(".token").nth(at).bounding_box()["x"] for at in (0, 1))
    assert first > second

    press(page, "1 2 3 4 5 6 7 8 9 0 o 2")
    saved(page)
    assert tags(page, 12) == "B-PER I-PER B-LOC I-LOC B-ORG I-ORG B-DATE I-DATE B-MISC I-MISC O B-PER"
    expect(page.locator("#note")).to_contain_text("saved as B-PER")

    press(page, "End 3 ArrowLeft")
    expect(page.locator("[aria-selected] bdi")).to_have_text("w100")
    press(page, "4 g 3 Enter")
    expect(page.locator(".token")).to_have_count(30)
    with page.expect_download() as download:
        press(page, "5 d")
    lines = Path(download.value.path()).read_text().splitlines()
    assert lines[99:102] == ["w99\tB-LOC", "w100\tI-LOC", "w101\tO"] and lines[200] == "w200\tB-ORG"


def test_farsi_has_its_own_keys_in_its_own_layout(page, site, store):
    open_file(page, site, store, "Mina", "fa")
    for code, character in [("Digit9", "۹"), ("Digit0", "۰"), ("KeyQ", "ض"), ("KeyW", "ص"), ("KeyE", "ث")]:
        press_in_another_layout(page, code, character)
    saved(page)
    assert tags(page, 6) == "B-TIME I-TIME B-MONEY I-MONEY B-PERCENT O"


def test_two_people_share_a_file_without_overwriting(page, new_page, site, store):
    open_file(page, site, store, "Shilan")
    open_file(other := new_page(), site, store, "Karwan")
    press(page, "1")
    saved(page)
    press(other, "3 5")
    expect(other.locator("#refused")).to_contain_text("Shilan has just tagged w0 as B-PER")
    expect(other.locator(".token small").nth(1)).to_have_text("B-ORG")
    assert tags(other, 3) == "B-PER B-ORG O"


def test_a_bad_file_gets_its_reason(page, site):
    start(page, f"{site}/ckb/files", "Shilan")
    page.get_by_label("paste").fill("a O\nb B-LCO\nc O")
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_role("alert")).to_contain_text("Pasted text, line 2")
