import threading
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from hewal.web.app import create_app
from tests.web.serving import browser, page

__all__ = ["browser", "page"]

expect.set_options(timeout=60_000)


@pytest.fixture
def site(store):
    """The address of the annotators' pages. The server is in this process, which has the tagger loaded already."""
    server = make_server("127.0.0.1", 0, create_app(store), threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.02]).start()
    yield f"http://127.0.0.1:{server.port}/annotate"
    server.shutdown()


@pytest.fixture
def new_page(browser):
    """Opens a tab in another browser profile: another person's."""
    with ExitStack() as contexts:

        def opened():
            context = contexts.enter_context(browser.new_context())
            context.set_default_timeout(60_000)
            return context.new_page()

        yield opened
