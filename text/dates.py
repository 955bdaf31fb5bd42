"""Reads a date as outlets, programs and people write it. It never guesses between two readings."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from typing import Literal, NamedTuple, get_args
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from ..errors import HewalError
from .jalali import from_jalali
from .months import Month, fold, months_named
from .spelling import DIGITS, INVISIBLE, VOWEL_MARKS, Replacements

DateOrder = Literal["dmy", "mdy", "ymd"]  # the last is for Jalali years of two digits, as in 03/05/15

GREGORIAN_YEARS = range(1900, 2100)
JALALI_YEARS = range(1279, 1430)  # stops short of today's lunar Hijri years, which would be misread
_KURDISH_ERA = 1321  # the Kurdish calendar is the Jalali one, this many years on
_LONGEST = 200

_plain = Replacements(
    dict.fromkeys(INVISIBLE + VOWEL_MARKS, ""), DIGITS, {"\N{MINUS SIGN}": "-", "\N{ARABIC DECIMAL SEPARATOR}": "."}
)
_ISO = re.compile(r"(?:19|20)[0-9]{2}-?[0-9]{2}-?[0-9]{2}(T[0-9].*)?")
_NUMBER = re.compile(r"([0-9]+)(?:[.,][0-9]+)?")
_MORNING = r"a\.?m|ق\.? ?ظ|قبل از ظهر|صبح|بامداد|پ\.ن|پیش نیوهرو|بهیانی"  # as `fold` spells them
_EVENING = r"p\.?m|ب\.? ?ظ|بعد ?از ?ظهر|ظهر|عصر|د\.ن|(?:دوای|پاش) ?نیوهرو|ییواره"
_TIME = re.compile(
    r"(?:(?<=\d)t)?(?<!\d)(?P<hour>\d{1,2}) ?: ?(?P<minute>\d\d?)(?!\d)"
    r"(?::(?P<second>\d\d?)(?!\d)(?:[.,](?P<fraction>\d+)(?![\d/.]))?)?"
    rf"(?:ی? *(?:(?P<am>{_MORNING})|(?P<pm>{_EVENING})|(?P<night>شب|شهو))\b\.?)?"
    # An offset must not be the start of a date, as in `14:30 -05-08-2024`.
    r"(?: *(?:gmt|utc)? ?(?P<sign>[+-])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?(?= *$| *[(\[]| \d{4}$))?"
)
_ZONE_HOURS = {"z": 0, "ut": 0, "utc": 0, "gmt": 0, "irst": 3.5, "irdt": 4.5, "cet": 1, "cest": 2,
               "est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}  # fmt: skip
_ENGLISH_FILLER = re.compile(r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|st|nd|rd|th|at|of|on")


class Published(NamedTuple):
    at: datetime | None  # in UTC; None when only the day is known
    on: date  # the local day


class DateError(HewalError):
    """The value is not a date."""


class AmbiguousDateError(DateError):
    """Day and month could be either way round: pass an order."""


def find_zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise HewalError(f"{name!r} is not a time zone: use a name such as Asia/Tehran.") from error


def read_date(value: object, time_zone: str = "UTC", order: DateOrder | None = None) -> Published:
    """Reads text, a number, a date or a datetime. A time with no zone is local to `time_zone`.

    `order` settles dates such as 03/07/2025; without it, they raise AmbiguousDateError.
    """
    zone = find_zone(time_zone)
    try:
        moment = value if isinstance(value, date) else _parse(str(value), order)
        if moment.year in JALALI_YEARS and isinstance(value, date):  # a Jalali date that a program took for Gregorian
            moment = _parse(value.isoformat(), order)
        if moment.year not in GREGORIAN_YEARS:
            raise ValueError(moment)
        if not isinstance(moment, datetime):
            return Published(None, moment)
        local = moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
        return Published(local.astimezone(UTC), local.date())
    except (ValueError, OverflowError) as error:
        raise DateError(f"{str(value)[:_LONGEST]!r} is not a date that Hewal can read.") from error


def order_shown(value: object) -> DateOrder | None:
    """The only order in which this date can be read, as with 25/05/2026. It settles the others in its column."""
    orders: list[DateOrder] = []
    for order in get_args(DateOrder):
        with suppress(DateError):
            read_date(value, order=order)
            orders.append(order)
    return orders[0] if len(orders) == 1 else None


def _parse(written: str, order: DateOrder | None) -> date:
    if len(written) > _LONGEST:
        raise ValueError("too long")
    if iso := _ISO.fullmatch(written):
        with suppress(ValueError):
            return datetime.fromisoformat(written) if iso[1] else date.fromisoformat(written)
    text = " ".join(fold(_plain(unicodedata.normalize("NFKC", written))).lower().split())
    if number := _NUMBER.fullmatch(text):
        return _from_number(number[1], Decimal(text.replace(",", ".")))
    clock = _TIME.search(text)
    if clock:
        text = f"{text[: clock.start()]} {text[clock.end() :]}"
        if clock["sign"]:  # the zone's name may follow its offset
            text = re.sub(r"[(\[][^\d]*[)\]]$", "", text)
    months, words = months_named(re.findall(r"[^\W\d_]+", text))
    zones = [_ZONE_HOURS[word] for word in words if word in _ZONE_HOURS]
    # Words in the Arabic script are weekdays and labels. An unknown Latin one may be a zone, and can't be ignored.
    if any(word.isascii() and word not in _ZONE_HOURS and not _ENGLISH_FILLER.fullmatch(word) for word in words):
        raise ValueError("an unknown word")
    numbers = re.findall(r"\d+", text)
    day = _named_day(numbers, months) if months else _numeric_day(numbers, order, written)
    return datetime.combine(day, _time(clock, zones)) if clock else day


def _from_number(digits: str, number: Decimal) -> date:
    """The count of digits tells the kinds of number apart."""
    if len(digits) == 5:  # a spreadsheet's days since the end of 1899
        moment = datetime(1899, 12, 30) + timedelta(seconds=round(number * 86400))
        return moment if number % 1 else moment.date()
    if len(digits) in (8, 14) or (len(digits) == 12 and digits.startswith(("13", "14", "19", "20"))):
        day = _day(int(digits[:4]), int(digits[4:6]), int(digits[6:8]))
        return datetime.combine(day, time.fromisoformat(digits[8:])) if digits[8:] else day
    for per_second in (1, 10**3, 10**6, 10**9):
        if 10**8 <= number / per_second < 10**10:
            return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=int(number * 10**6 / per_second))
    raise ValueError("neither a spreadsheet date nor a Unix time")


def _named_day(numbers: list[str], months: set[Month]) -> date:
    (month,) = months
    day, year = numbers
    if len(day) == 4:
        day, year = year, day
    return _day(_full_year(year, month.jalali), month.number, int(day), month.jalali)


def _numeric_day(numbers: list[str], order: DateOrder | None, written: str) -> date:
    first, second, last = numbers
    if len(first) == 4:
        return _day(int(first), int(second), int(last))
    year, days = _full_year(last, jalali=False), set()
    for each, month, day in [("dmy", second, first), ("mdy", first, second)]:
        if order in (None, each):
            with suppress(ValueError):
                days.add(_day(year, int(month), int(day)))
    if order in (None, "ymd") and len(first) == 2 and len(last) <= 2:
        with suppress(ValueError):
            day = _day(_full_year(first, jalali=True), int(second), int(last))
            if day <= date.today() + timedelta(days=1):  # or 25/05/26 could be in the year 1425
                days.add(day)
    if len(days) > 1:
        raise AmbiguousDateError(f"In {written!r}, day and month can't be told apart.")
    (only,) = days
    return only


def _full_year(digits: str, jalali: bool) -> int:
    year = int(digits)
    if len(digits) != 2:
        return year
    return year + (1300 if jalali else 1900) + (100 if year < 50 else 0)


def _day(year: int, month: int, day: int, jalali: bool | None = None) -> date:
    """The year shows the calendar, which must be that of the month's name."""
    if year in GREGORIAN_YEARS and not jalali:
        return date(year, month, day)
    for jalali_year in (year, year - _KURDISH_ERA):
        if jalali_year in JALALI_YEARS and jalali is not False:
            return from_jalali(jalali_year, month, day)
    raise ValueError("no calendar has this year")


def _time(clock: re.Match[str], named_zones: list[float]) -> time:
    hour = int(clock["hour"])
    if hour <= 12 and (clock["am"] or clock["pm"] or clock["night"]):
        hour = hour % 12 + (12 if clock["pm"] or (clock["night"] and 5 <= hour < 12) else 0)
    zone = timezone(timedelta(hours=named_zones[0])) if named_zones else None
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        zone = timezone(offset if clock["sign"] == "+" else -offset)
    microsecond = int((clock["fraction"] or "")[:6].ljust(6, "0"))
    return time(hour, int(clock["minute"]), int(clock["second"] or 0), microsecond, zone)
