from contextlib import ExitStack

import pytest

from .server import Server


@pytest.fixture
def serve():
    """Starts a loopback server that lasts as long as the test."""
    with ExitStack() as stack:
        yield lambda answers=None: stack.enter_context(Server(answers or {}))
