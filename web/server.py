"""Serves the pages with waitress."""

import logging
import os
import signal
import socket
from collections.abc import Callable, Sequence

from waitress.server import create_server

from ..errors import HewalError
from ..warehouse.store import Store
from .app import create_app
from .guard import Guard, is_loopback

_SHORTEST_TOKEN = 16
_LARGEST_UPLOAD = 256 << 20  # waitress takes in a whole request before the guard sees it


def serve(
    store: Store,
    *,
    host: str = "127.0.0.1",
    port: int = 8450,
    token: str | None = None,
    allowed_hosts: Sequence[str] = (),
    announce: Callable[[str], None] = print,
) -> None:
    """Runs until it is interrupted. `announce` gets the address once the server listens."""
    if token is None and (allowed_hosts or not is_loopback(host)):
        raise HewalError("Serving beyond this computer needs a token: set HEWAL_TOKEN, or give --token.")
    if token is not None and (len(token) < _SHORTEST_TOKEN or not all("!" <= each <= "~" for each in token)):
        raise HewalError(f"A token has at least {_SHORTEST_TOKEN} Latin letters, digits or signs, and no spaces.")
    names = {name.lower() for name in (host, *allowed_hosts)}
    app = create_app(store, Guard(token, names))
    listener = _listen(host, port)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is normal
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Pinned files take the low descriptors, and select() can't watch one above 1,023.
    server = create_server(
        app, sockets=[listener], threads=8, ident="hewal", asyncore_use_poll=True, max_request_body_size=_LARGEST_UPLOAD
    )
    announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/")
    server.run()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, socket.AF_INET6 if ":" in host else socket.AF_INET)[0]
        return socket.create_server(address, family=family)
    except (socket.gaierror, UnicodeError):
        raise HewalError(f"{host!r} is neither an address nor a known name.") from None
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise HewalError(f"Can't listen on {host}, port {port} ({cause}): give another --host or --port.") from None
