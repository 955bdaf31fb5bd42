"""Why a page yields no article, and whether it is worth asking again."""

from typing import Literal

from ..errors import HewalError

Reason = Literal[
    "server_error", "rate_limited", "network", "refused", "challenge",  # the site's trouble, which may pass
    "not_found", "no_text",  # the page's own trouble; but feeds run ahead of pages, and sites are briefly half up
    "robots", "off_host", "redirect_loop", "not_an_article", "too_large", "too_complex", "unreadable",
]  # fmt: skip

MOMENTARY: tuple[Reason, ...] = ("server_error", "rate_limited", "network")  # retried within the run
PASSING: tuple[Reason, ...] = (*MOMENTARY, "refused", "challenge")
_HOUR = 3600
# How long a link rests after each run in which it failed. When these run out, it is given up.
_RESTS: dict[Reason, tuple[int, ...]] = dict.fromkeys(PASSING, (0, 0, 0, _HOUR, 6 * _HOUR, 24 * _HOUR, 72 * _HOUR))
_RESTS |= dict.fromkeys(("not_found", "no_text"), (_HOUR, 24 * _HOUR))


class PageError(Exception):
    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(detail)
        self.reason: Reason = reason


class KeepOutError(Exception):
    """The site may not be asked for anything more in this run."""


def rest_after(reason: Reason, tries: int) -> int | None:
    """Seconds until a link that has now failed in `tries` runs is due again; None when it is given up."""
    rests = _RESTS.get(reason, ())
    return rests[tries - 1] if tries <= len(rests) else None


def cause_of(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    expected = isinstance(error, HewalError | OSError | KeepOutError)
    return (str(error) if expected else f"{type(error).__name__}: {error}").rstrip(".")
