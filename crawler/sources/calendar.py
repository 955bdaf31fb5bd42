"""Iranian sites name their archives by the Jalali calendar."""

from datetime import date


def jalali(day: date) -> tuple[int, int, int]:
    import jdatetime  # only a backfill needs it

    converted = jdatetime.date.fromgregorian(date=day)
    return converted.year, converted.month, converted.day
