"""The Jalali (Solar Hijri) calendar."""

from datetime import date


def from_jalali(year: int, month: int, day: int) -> date:
    """Raises ValueError for a day that the calendar lacks, such as 1404/12/30."""
    import jdatetime

    return jdatetime.date(year, month, day).togregorian()


def to_jalali(day: date) -> tuple[int, int, int]:
    """Year, month and day."""
    import jdatetime

    jalali = jdatetime.date.fromgregorian(year=day.year, month=day.month, day=day.day)
    return jalali.year, jalali.month, jalali.day
