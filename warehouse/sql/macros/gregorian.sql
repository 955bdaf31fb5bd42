-- A filter's date. A Jalali one would otherwise pass for a medieval one.
CREATE MACRO gregorian(day) AS CASE WHEN day::DATE < DATE '1700-01-01'
    THEN error('since and until are Gregorian in SQL: nowruz(1403) is the first day of a Jalali year.') ELSE day::DATE
END;
