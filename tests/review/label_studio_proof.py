"""Takes sentences through the real Label Studio, on loopback, and back. It is not part of `make test`.

python -m venv /tmp/label-studio && /tmp/label-studio/bin/pip install label-studio
python -m tests.review.label_studio_proof /tmp/label-studio/bin/label-studio
"""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import Request, urlopen

from playwright.sync_api import sync_playwright

from hewal.warehouse.articles import Articles
from hewal.warehouse.store import Store
from tests.conftest import article, hewal

from .work import result, rows

USER, SECRET = "proof@example.org", secrets.token_hex(20)
# What happens to each in Label Studio. The emoji sets code points apart from a browser's UTF-16 offsets.
TEXTS = {
    "edited": "📰 شهردار تهران دیروز با گلچهره دیدار کرد.",  # The mayor of Tehran met Golchehreh yesterday.
    "empty": "باران تندی در شهر تهران بارید.",  # Heavy rain fell on the city of Tehran.
    "misfit": "قیمت نان در تهران بالا رفت.",  # The price of bread rose in Tehran.
    "skipped": "مدارس تهران فردا باز است.",  # Tehran's schools are open tomorrow.
    "copied": "این قطار از تهران حرکت کرد.",  # This train left Tehran.
    "untouched": "هوای تهران امروز سالم است.",  # Tehran's air is clean today.
}


@contextmanager
def label_studio(program, folder):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    quiet = {"COLLECT_ANALYTICS": "0", "LATEST_VERSION_CHECK": "0", "SENTRY_DSN": "", "FRONTEND_SENTRY_DSN": ""}
    command = [program, "start", "--no-browser", "--internal-host", "127.0.0.1", "--port", str(port)]
    command += ["--data-dir", folder, "--username", USER, "--password", SECRET, "--user-token", SECRET]
    server = subprocess.Popen([*command, "--enable-legacy-api-token"], env=os.environ | quiet, cwd=folder)
    try:
        while server.poll() is None:
            with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/health"):
                break
            time.sleep(1)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


def call(url, body=None):
    headers = {"Authorization": f"Token {SECRET}", "Content-Type": "application/json"}
    with urlopen(Request(url, None if body is None else json.dumps(body).encode(), headers)) as answer:
        return answer.read()


def edit_in_browser(url, project, task):
    """Keeps the guesses, marks Golchehreh as a person, and submits."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(300_000)
        page.route(lambda address: not address.startswith(url), lambda route: route.abort())
        page.goto(f"{url}/user/login/")
        page.fill("#email", USER)
        page.fill("#password", SECRET)
        with page.expect_navigation(wait_until="commit"):
            page.press("#password", "Enter")
        page.goto(f"{url}/projects/{project}/data?task={task}")
        text = page.locator(".sentence .lsf-htx-richtext")
        text.locator(".htx-highlight").first.wait_for()
        assert text.evaluate("element => getComputedStyle(element).direction") == "rtl"
        page.locator(".lsf-label", has_text="PER").first.click()
        box = text.evaluate(
            """(element, word) => {
                const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), range = new Range();
                while (!walker.nextNode().data.includes(word));
                const at = walker.currentNode.data.indexOf(word);
                range.setStart(walker.currentNode, at);
                range.setEnd(walker.currentNode, at + word.length);
                return range.getBoundingClientRect().toJSON();
            }""",
            "گلچهره",
        )
        page.mouse.move(box["right"] - 1, middle := box["top"] + box["height"] / 2)
        page.mouse.down()
        page.mouse.move(box["left"] + 1, middle, steps=5)
        page.mouse.up()
        text.locator(".htx-highlight", has_text="گلچهره").wait_for()
        with page.expect_response(lambda answer: "/annotations" in answer.url and answer.request.method == "POST"):
            page.get_by_role("button", name="Submit").first.click()


def prove(program, folder):
    store = Store.open(folder / "store", create=True)
    Articles(store).add([article(1, "\n".join(TEXTS.values()), "fa")])
    hewal("tag", "--store", store.root)
    hewal("review", "share", 0, "--store", store.root)
    hewal("review", "export", "--out", folder / "tasks.json", "--store", store.root)
    with label_studio(program, folder) as url:
        settings = {"title": "Hewal", "label_config": (folder / "tasks.config.xml").read_text()}
        project = json.loads(call(f"{url}/api/projects", settings))["id"]
        call(f"{url}/api/projects/{project}/import", json.loads((folder / "tasks.json").read_text()))
        export = f"{url}/api/projects/{project}/export?exportType=JSON&download_all_tasks=true"
        by_text = {task["data"]["text"]: task["id"] for task in json.loads(call(export))}
        ids = {fate: by_text[text] for fate, text in TEXTS.items()}

        edit_in_browser(url, project, ids["edited"])
        call(f"{url}/api/tasks/{ids['empty']}/annotations", {"result": []})
        call(f"{url}/api/tasks/{ids['misfit']}/annotations", {"result": result("other text", [(0, 5, "LOC")])})
        call(f"{url}/api/tasks/{ids['skipped']}/annotations", {"result": [], "was_cancelled": True})
        selected = {"selectedItems": {"all": False, "included": [ids["copied"]]}}
        assert b"Created 1" in call(f"{url}/api/dm/actions?id=predictions_to_annotations&project={project}", selected)
        (folder / "done.json").write_bytes(call(export))

    for expected in ("Imported 2 ", "Imported 0 "):
        report = hewal("review", "import", folder / "done.json", "--store", store.root, check=False).stderr
        print(report)
        assert expected in report and "3: not reviewed" in report and f"Task {ids['misfit']} " in report
    assert {text for (text,) in rows(store, "SELECT text FROM labels")} == {TEXTS["edited"], TEXTS["empty"]}
    found = dict(rows(store, "SELECT surface, label FROM entity_mentions WHERE model = 'review'"))
    assert found["گلچهره"] == "PER" and any("تهران" in surface for surface in found), found
    print("The round trip holds:", found)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        prove(Path(sys.argv[1]).absolute(), Path(scratch))
