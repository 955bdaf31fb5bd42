from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone
from email.utils import format_datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hewal.errors import HewalError
from hewal.text.dates import AmbiguousDateError, DateError, order_shown, read_date
from hewal.text.jalali import from_jalali, to_jalali

TEHRAN = "Asia/Tehran"
ZWNJ = "\N{ZERO WIDTH NON-JOINER}"
days = st.dates(date(1950, 1, 1), date(2049, 12, 31))
moments = st.datetimes(datetime(1980, 1, 1), datetime(2049, 1, 1)).map(lambda m: m.replace(microsecond=0, tzinfo=UTC))
digit_sets = st.sampled_from(["0123456789", "۰۱۲۳۴۵۶۷۸۹", "٠١٢٣٤٥٦٧٨٩"]).map(lambda d: str.maketrans("0123456789", d))


@pytest.mark.parametrize(
    ("written", "day"),
    [
        ("۱۵ مرداد ۱۴۰۳", "2024-08-05"),  # 15 Mordad
        ("۱۴۰۳/۱۲/۳۰", "2025-03-20"),  # a leap day
        ("1403-05-15", "2024-08-05"),
        ("15/05/1403", "2024-08-05"),
        (14030515, "2024-08-05"),
        (date(1403, 5, 15), "2024-08-05"),
        (f"سه{ZWNJ}شنبه ۱۶ مرداد{ZWNJ}ماه ۱۴۰۳", "2024-08-06"),  # Tuesday 16, month of Mordad
        ("1 ارديبهشت 99", "2020-04-20"),  # Ordibehesht, with an Arabic yeh
        ("۱ دی ۱۴۰۳", "2024-12-21"),  # Dey
        ("۱۵ اسد ۱۴۰۳", "2024-08-05"),  # Asad, the Afghan name
        ("۵ اوت ۲۰۲۴", "2024-08-05"),  # August
        ("25ـی ئایاری 2026", "2026-05-25"),  # May
        ("٣ی کانوونی دووەمی ٢٠٢٥", "2025-01-03"),  # January
        (f"3ى كانونى يه{ZWNJ}كه{ZWNJ}مى 2025", "2025-12-03"),  # December, in old spelling
        ("15ی گەلاوێژی 2724", "2024-08-05"),  # Gelawêj, in the Kurdish era
        ("August 5th, 2024", "2024-08-05"),
        ("05-Aug-24", "2024-08-05"),
        ("2024/8/5", "2024-08-05"),
        ("20240805", "2024-08-05"),
        ("25.05.2026", "2026-05-25"),
        ("5/25/26", "2026-05-25"),
        ("07/07/2025", "2025-07-07"),
        (45509, "2024-08-05"),
        ("45509.0", "2024-08-05"),
        ("\N{RIGHT-TO-LEFT MARK} 2024-08-05\N{NO-BREAK SPACE}", "2024-08-05"),
    ],
)
def test_a_day_has_no_time(written, day):
    assert read_date(written, TEHRAN) == (None, date.fromisoformat(day))


@pytest.mark.parametrize(
    ("written", "utc", "day"),
    [
        ("۱۵ مرداد ۱۴۰۴ / ۰۳:۲۰", "2025-08-05 23:50", "2025-08-06"),
        ("۱۳۹۶/۰۲/۲۸ - ۲۲:۵۷", "2017-05-18 18:27", "2017-05-18"),  # Iran had summer time then
        ("تاریخ انتشار: ۱۴:۳۰ - ۱۵ مرداد ۱۴۰۳", "2024-08-05 11:00", "2024-08-05"),  # "date of publication"
        ("14:30-15-05-1403", "2024-08-05 11:00", "2024-08-05"),
        ("۱۴۰۳/۰۵/۱۵ ۲:۳۰ ب.ظ", "2024-08-05 11:00", "2024-08-05"),  # p.m.
        ("5ی ئابی 2024 کاتژمێر 6:30ی ئێوارە", "2024-08-05 15:00", "2024-08-05"),  # in the evening
        ("1403-05-15T14:30:00+03:30", "2024-08-05 11:00", "2024-08-05"),
        ("2024-04-28 22:00:00Z", "2024-04-28 22:00", "2024-04-29"),
        ("2024-04-28 22:00:00.5 UTC", "2024-04-28 22:00:00.5", "2024-04-29"),
        ("2024-04-28 22:00:00+00", "2024-04-28 22:00", "2024-04-29"),
        ("2024-04-28T00:10", "2024-04-27 20:40", "2024-04-28"),
        ("20240428T220000Z", "2024-04-28 22:00", "2024-04-29"),
        ("20240428220000", "2024-04-28 18:30", "2024-04-28"),
        ("20 Oct 2026 15:55:42 +0330", "2026-10-20 12:25:42", "2026-10-20"),
        ("Mon, 05 Aug 2024 18:00:00 EDT", "2024-08-05 22:00", "2024-08-06"),
        ("Mon Aug 05 18:00:00 -0400 2024", "2024-08-05 22:00", "2024-08-06"),
        ("Mon Aug 05 2024 14:30:00 GMT+0330 (Iran Standard Time)", "2024-08-05 11:00", "2024-08-05"),
        ("8/25/2024 12:10 AM", "2024-08-24 20:40", "2024-08-25"),
        (45509.75, "2024-08-05 14:30", "2024-08-05"),
        (datetime(2024, 8, 5, 1), "2024-08-04 21:30", "2024-08-05"),
    ],
)
def test_a_time_becomes_utc_and_the_local_day(written, utc, day):
    assert read_date(written, TEHRAN) == (datetime.fromisoformat(utc + "Z"), date.fromisoformat(day))


@pytest.mark.parametrize(
    "written",
    ["", "soon", "2024", "May 2024", "2024-02-30", "۱۴۰۴/۱۲/۳۰", "1446/02/01", "15 Aug 1403", "15 مرداد 2024",
     "2024-08-05 25:00", "2024-08-05 10:00 XYZ", "3 days ago", "0", "-1", "nan", True, "9" * 5000, date(1, 1, 1)],
)  # fmt: skip
def test_what_is_not_a_date_is_refused(written):
    with pytest.raises(DateError, match="is not a date"):
        read_date(written, TEHRAN)


def test_day_and_month_are_never_guessed():
    with pytest.raises(AmbiguousDateError, match="03-07-2025"):
        read_date("03-07-2025")
    assert read_date("03-07-2025", order="dmy").on == date(2025, 7, 3)
    assert read_date("03-07-2025", order="mdy").on == date(2025, 3, 7)
    shown = [order_shown(each) for each in ["25/05/2026", "05/25/2026", "03/07/2025", "2025-07-25", "x"]]
    assert shown == ["dmy", "mdy", None, None, None]


def test_a_jalali_year_of_two_digits_is_not_taken_for_a_day():
    assert read_date("۹۶/۰۲/۲۸").on == date(2017, 5, 18) and order_shown("96/02/28") == "ymd"
    with pytest.raises(AmbiguousDateError):
        read_date("02/02/25")
    assert read_date("02/02/25", order="ymd").on == date(2023, 5, 15)
    assert read_date("25/05/26").on == date(2026, 5, 25)


def test_an_unknown_zone_is_named():
    with pytest.raises(HewalError, match="'Tehran' is not a time zone"):
        read_date("2024-08-05", "Tehran")


@given(days, digit_sets)
def test_any_day_is_read_back_in_either_calendar(day, digits):
    jalali = to_jalali(day)
    assert from_jalali(*jalali) == day
    for written in [day.isoformat(), f"{day:%d %B %Y}", "{}/{}/{}".format(*jalali), "{}{:02}{:02}".format(*jalali)]:
        assert read_date(written.translate(digits), TEHRAN) == (None, day)


@given(moments, st.integers(-24, 28), digit_sets)
def test_any_moment_is_read_back_in_every_format(moment, half_hours, digits):
    there = moment.astimezone(timezone(timedelta(minutes=30 * half_hours)))
    seconds = int(moment.timestamp())
    expected = (moment, moment.astimezone(ZoneInfo(TEHRAN)).date())
    for written in [there.isoformat(), there.isoformat(" "), format_datetime(there), seconds, seconds * 1000]:
        assert read_date(str(written).translate(digits), TEHRAN) == expected


@given(st.text() | st.text("0123456789۱۴/-:. TZ+", max_size=30) | st.floats() | st.integers() | st.datetimes())
def test_anything_gives_a_plausible_date_or_a_date_error(value):
    with suppress(DateError):
        assert 1899 <= read_date(value, TEHRAN).on.year <= 2100
