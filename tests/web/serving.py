"""A real `hewal serve` on loopback, and a real Chromium to look at it."""

import re
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.conftest import HEWAL

CHROMIUMS = ("chromium", "chromium-browser", "google-chrome")


@contextmanager
def served(store, *options):
    """Gives the server's address, without a final slash. The server must stop cleanly and log no traceback."""
    with tempfile.NamedTemporaryFile() as log:
        command = [*HEWAL, "serve", "--store", str(store.root), "--port", "0", *options]
        server = subprocess.Popen(command, stderr=log)
        try:
            while not (address := re.search(r"(http://\S+)/\n", Path(log.name).read_text())):
                assert server.poll() is None, Path(log.name).read_text()
                time.sleep(0.05)
            yield address[1]
        finally:
            server.terminate()
            status = server.wait(60)
        said = Path(log.name).read_text()
        assert status == 0 and "Traceback" not in said, said


@pytest.fixture(scope="module")
def browser():
    if not (path := next(filter(None, map(shutil.which, CHROMIUMS)), None)):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """A fresh tab. A script's error, a dialog, a breach of the content policy or a request elsewhere fails the test."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(60_000)
    tab, faults = context.new_page(), []
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.on("dialog", lambda dialog: (faults.append(f"dialog: {dialog.message}"), dialog.dismiss()))
    tab.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    tab.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or faults.append(sent.url))
    yield tab
    context.close()
    assert not faults
