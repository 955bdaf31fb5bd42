"""Spellings of a URL that mean the same page."""

from urllib.parse import SplitResult, parse_qsl, unquote, urlencode, urlsplit

_TRACKING = ("utm_", "at_medium", "at_campaign", "fbclid", "gclid", "igshid", "mc_cid", "mc_eid", "maca")


def split(url: str) -> SplitResult:
    """Like `urlsplit`, but it reads `example.org/a` as a host and a path, and never fails."""
    url = url.strip()
    try:
        return urlsplit(url if "//" in url[:10] or url.startswith("/") else f"//{url}")
    except ValueError:
        return SplitResult("", "", url, "", "")


def host_of(url: str | SplitResult) -> str:
    """The host in lower case, without `www.`, and with its port unless that is a usual one."""
    host = (split(url) if isinstance(url, str) else url).netloc.rpartition("@")[2].lower()
    return host.removesuffix(":80").removesuffix(":443").removesuffix(".").removeprefix("www.")


def canonical(url: SplitResult) -> str:
    """Without the scheme, percent-encoding, tracking parameters, a closing slash or a fragment."""
    pairs = parse_qsl(url.query, keep_blank_values=True, errors="surrogateescape")
    query = urlencode(sorted(p for p in pairs if not p[0].lower().startswith(_TRACKING)), errors="surrogatepass")
    # `#!/story/7` and `#/story/7` are paths.
    route = f"#{url.fragment}" if url.fragment.startswith(("!", "/")) else ""
    return f"{host_of(url)}{unquote(url.path, errors='surrogateescape').rstrip('/')}?{query}{route}"
