"""Decides who may see the pages. It runs before every view, whatever the blueprint or method."""

import hashlib
import hmac
import ipaddress
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import quote, urlencode, urlsplit

from flask import abort, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug import Response

_SIGNED_IN_SECONDS = 30 * 24 * 3600
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # under no-referrer, browsers send our own forms with `Origin: null`
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Guard:
    token: str | None = None
    hosts: Collection[str] = ()  # names that the server goes by, besides localhost

    def check(self) -> ResponseReturnValue | None:
        if not self._is_our_host():
            abort(403, "This server doesn't go by that name: `hewal serve --allow-host NAME` adds one.")
        if not _is_from_our_pages():
            abort(403, "The request came from another site.")
        if self.token is None or request.endpoint == "static":
            return None
        return self._check_token(self.token)

    def _is_our_host(self) -> bool:
        """Any site can point a name of its own at this server. It can't do that with an address."""
        name = urlsplit(f"//{request.host}").hostname or ""
        if is_loopback(name) or name in self.hosts:
            return True
        return self.token is not None and _address(name) is not None

    def _check_token(self, token: str) -> ResponseReturnValue | None:
        # Cookies ignore the port, so each token has a cookie of its own. The cookie doesn't give the token away.
        name, proof = f"hewal-{_signed(token, 'name')[:8]}", _signed(token, "proof")
        bearer = request.authorization and request.authorization.token
        known = _same(request.cookies.get(name), proof) or _same(bearer, token)
        offered = request.args.get("token") if known else request.values.get("token")
        if known and offered is None:
            return None
        if not known and not _same(offered and offered.strip(), token):
            return render_template("token.html", refused=offered is not None), 401, {"WWW-Authenticate": "Bearer"}
        rest = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "token"])
        response = redirect("/" + quote(request.path.lstrip("/")) + f"?{rest}" * bool(rest), 303)
        response.set_cookie(name, proof, max_age=_SIGNED_IN_SECONDS, httponly=True, samesite="Lax")
        return response


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "private, no-cache")
    return response


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def _is_from_our_pages() -> bool:
    """Another site may link to a page, but neither send a form nor load one in the background."""
    if (origin := request.origin) is not None and origin.partition("://")[2].lower() != request.host.lower():
        return False
    followed_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    return followed_link or request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _signed(token: str, purpose: str) -> str:
    return hmac.new(token.encode(), purpose.encode(), hashlib.sha256).hexdigest()


def _same(offered: str | None, secret: str) -> bool:
    return offered is not None and hmac.compare_digest(offered.encode(), secret.encode())
