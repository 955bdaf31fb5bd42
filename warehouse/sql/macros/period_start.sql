-- The first day of a date's day, week or month. `week_start` is 1 for Monday to 7 for Sunday.
CREATE MACRO period_start(d, per, calendar := 'gregorian', week_start := 1) AS d - (CASE
    WHEN per = 'day' THEN 0
    WHEN per = 'week' THEN (isodow(d) - week_start + 7) % 7
    WHEN per = 'month' AND calendar = 'gregorian' THEN day(d) - 1
    WHEN per = 'month' AND calendar = 'jalali' THEN jalali_parts(d).day - 1
    ELSE error('per is day, week or month, and calendar is gregorian or jalali.')
END)::INT;
