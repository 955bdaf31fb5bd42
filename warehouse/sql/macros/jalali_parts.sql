-- A date's Jalali year, month and day. Six months have 31 days, and the rest 30 at most.
CREATE MACRO jalali_parts(d) AS [
    {'year': jalali_year(d), 'month': CASE WHEN n < 186 THEN n // 31 + 1 ELSE (n - 6) // 30 + 1 END,
     'day': CASE WHEN n < 186 THEN n % 31 + 1 ELSE (n - 6) % 30 + 1 END}
    FOR n IN [d - nowruz(jalali_year(d))]
][1];
