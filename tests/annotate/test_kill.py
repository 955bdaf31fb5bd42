"""The real server, killed outright while someone works."""

import re
import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect

from hewal.review import uploads
from hewal.review.verdicts import verdicts
from tests.annotate.annotator import NAMES, add_candidates, press, ready, saved, start
from tests.conftest import HEWAL
from tests.entities.tagged import counts


@contextmanager
def killed_afterwards(store, port=0):
    command = [*HEWAL, "serve", "--store", str(store.root), "--port", str(port)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[1] for line in server.stderr if (found := re.search(r"127\.0\.0\.1:(\d+)", line)))
        finally:
            server.kill()


def test_acknowledged_work_survives_and_the_rest_is_shown_and_sent_again(new_page, store):
    add_candidates(store)
    upload = uploads.add(store, "words.txt", b"one two three", "ckb", "Shilan")
    tabs = names, sentences, file = new_page(), new_page(), new_page()

    def tags():
        return [word.tag for word in uploads.page(store, upload.id, 1)[1]]

    with killed_afterwards(store) as port:
        for tab, path in zip(tabs, ["ckb/candidates", "ckb/sentences", f"files/{upload.id}"], strict=True):
            start(tab, f"http://127.0.0.1:{port}/annotate/{path}", "Shilan")
        expect(names.locator("#name")).to_have_text(NAMES[0])
        ready(sentences)
        ready(file)
        for tab, keys in zip(tabs, ["r", "Home Shift+End 5 Enter", "1"], strict=True):
            press(tab, keys)
            saved(tab)
    assert NAMES[0] not in counts(store) and tags() == ["B-PER", "O", "O"]
    assert [[span.label for span in each.spans] for each in verdicts(store)] == [["MISC"]]

    press(names, "r")
    press(file, "2 3")
    for tab in (names, file):
        expect(tab.locator("#stuck")).to_contain_text("Not saved yet")
    # Leaving is asked about. Even then, the tab has the tags when it comes back.
    address, asked = file.url, []
    file.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    file.goto("about:blank")
    assert asked == ["beforeunload"]

    with killed_afterwards(store, port):
        file.goto(address)
        saved(names)
        saved(file)
        expect(names.locator("#stuck")).to_be_hidden()
    assert NAMES[1] not in counts(store) and tags() == ["B-PER", "I-PER", "B-LOC"]
