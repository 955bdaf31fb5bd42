"""Makes an article of a row's fields, or says why it can't be one."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import cache, lru_cache
from typing import Any

from ...errors import HewalError
from ...text.dates import AmbiguousDateError, DateError, DateOrder, Published, read_date
from ...text.detect import detect_language
from ...text.languages import LANGUAGES, find_language
from ...warehouse.articles import MAX_ARTICLE_BYTES
from ...warehouse.schema import Article
from ..addresses import host_of, split
from ..identity import article_id, source_name
from ..source import Source
from .rejects import Reason, RejectedError

UNKNOWN_SOURCE = "imported"
_STORED_ID = re.compile("[0-9a-f]{20}")
_LONGEST_VALUE = 8192  # of any field but title and text
# How programs and people write "no value".
_NOTHING = {"", "-", "—", "?", "n/a", "#n/a", "na", "nan", "nat", "none", "null", "unknown", "und", "\\n"}
_NO_DATE = _NOTHING | {"0", "0000-00-00", "0000-00-00 00:00:00"}
_INNER_KEYS = ("name", "rendered", "$date", "$oid")  # where news APIs, WordPress and MongoDB put a value
_NATIVE_NAMES = {"فارسی": "fa", "فارسي": "fa", "سۆرانی": "ckb", "prs": "fa", "dari": "fa", "central kurdish": "ckb"}
_EITHER_KURDISH = {"ku", "kur", "kurdish", "کوردی", "کردی"}


@dataclass(frozen=True)
class Options:
    source: str | None = None  # for rows that give none
    language: str | None = None  # likewise
    columns: Mapping[str, str] = field(default_factory=dict)  # a field's column, where its name is unusual
    date_order: DateOrder | None = None
    time_zone: str | None = None  # instead of the outlet's, or the one usual for the language


class ArticleMaker:
    def __init__(
        self, options: Options, sources: Mapping[str, Source], find_order: Callable[[], DateOrder | None]
    ) -> None:
        """`find_order` is asked once, at the first date whose day and month could be either way round."""
        self._options, self._sources, self._find_order = options, sources, cache(find_order)
        self._by_host = {host: source.name for source in sources.values() for host in source.hosts}
        self._now = datetime.now(UTC)

    def make(self, fields: Mapping[str, Any]) -> tuple[Article, bytes]:
        """The article, and its text in UTF-8. Raises RejectedError."""
        values = {name: _clean(name, value) for name, value in fields.items()}
        text, title, url = values.get("text"), values.get("title"), values.get("url")
        if not text:
            raise RejectedError(Reason.BLANK, "The row has no text.")
        encoded = _encode(text)
        if len(encoded) + len(_encode(title or "")) > MAX_ARTICLE_BYTES:
            raise RejectedError(Reason.TOO_LONG, f"The article is longer than {MAX_ARTICLE_BYTES >> 20} MB.")
        language = self._language(values.get("language"), title, text)
        source = values.get("source") or self._options.source or (self._source_of(url) if url else None)
        source = source_name(source) if source else None
        own_id = values.get("id")
        if own_id and not source:  # a row number, for all we know, which another file uses too
            own_id = f"{own_id} {' '.join(text.split())}"
        at, on = self._published(values.get("published"), source, language) or (None, None)
        identity = values.get("stored_id")
        if not (identity and _STORED_ID.fullmatch(identity)):
            identity = article_id(source, url=url, outlet_id=own_id, text=text)
        section = values.get("section")
        return Article(
            identity, source or UNKNOWN_SOURCE, language, url, section, at, on, self._now, title, text, "import"
        ), encoded

    def _language(self, given: str | None, title: str | None, text: str) -> str:
        code = (_language_named(given) if given else None) or self._options.language
        code = code or detect_language(f"{title} {text}" if title else text)
        if code is None:
            raise RejectedError(Reason.OTHER_LANGUAGE, "The text is not Sorani or Farsi; if it is, pass --language.")
        if code not in LANGUAGES:
            raise RejectedError(Reason.OTHER_LANGUAGE, f"The row gives its language as {given!r}.")
        return code

    def _source_of(self, url: str) -> str | None:
        host = host_of(split(url))
        return self._by_host.get(host) or (host if "." in host else None)

    def _published(self, value: str | None, source: str | None, language: str) -> Published | None:
        if value is None or value in _NO_DATE:
            return None
        zone = self._options.time_zone or (self._sources.get(source or "") or LANGUAGES[language]).time_zone
        try:
            try:
                return _read_date(value, zone, self._options.date_order)
            except AmbiguousDateError:
                return _read_date(value, zone, self._find_order())
        except AmbiguousDateError as error:
            advice = "Pass --date-order dmy or mdy, or ymd if it starts with a Jalali year."
            raise RejectedError(Reason.AMBIGUOUS_DATE, f"{error} {advice}") from None
        except DateError as error:
            raise RejectedError(Reason.BAD_DATE, f"{error} `--column published=` imports without dates.") from None


_read_date = lru_cache(maxsize=4096)(read_date)


def _clean(name: str, value: Any) -> str | None:
    text = (value if type(value) is str else _as_text(name, value)).strip()
    if "\0" in text:
        text = text.rstrip("\0 ")  # padding, from a fixed-width export
        if "\0" in text:
            raise RejectedError(Reason.UNPARSABLE, f"The {name} holds a NUL character.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if name not in ("text", "title") and not text.isascii():
        _encode(text)
    if name not in ("text", "title") and len(text) > _LONGEST_VALUE:
        raise RejectedError(Reason.TOO_LONG, f"The {name} is longer than {_LONGEST_VALUE:,} characters.")
    if name == "id":
        text = text.removesuffix(".0")  # a column of numbers, after a pass through pandas
    return None if len(text) < 8 and text.lower() in _NOTHING else text


def _as_text(name: str, value: Any) -> str:
    if isinstance(value, dict):
        value = next((value[key] for key in _INNER_KEYS if key in value), value)
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return "\n".join(value if name == "text" else value[:1])  # paragraphs, or categories
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    if isinstance(value, date):
        return value.isoformat()
    if not isinstance(value, dict | list):
        return "" if value is None else str(value)
    if name in ("section", "source", "language"):  # not worth an article
        return ""
    raise RejectedError(Reason.UNPARSABLE, f"The {name} is a list or an object, not text.")


def _encode(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeError:
        raise RejectedError(Reason.UNPARSABLE, "The text is not UTF-8, or holds half of a surrogate pair.") from None


@lru_cache(maxsize=256)
def _language_named(name: str) -> str | None:
    """Hewal's code, the name itself for another language, or None where only the text can tell."""
    name = name.lower().replace("_", "-")
    if name.partition("-")[0] in _EITHER_KURDISH and "ckb" not in name:  # outlets mark Kurmanji `ku` too
        return None
    try:
        return name if "-latn" in name else _NATIVE_NAMES.get(name) or find_language(name).code
    except HewalError:
        return name
