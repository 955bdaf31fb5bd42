-- A date in the Jalali calendar, as 1403-05-15.
CREATE MACRO jalali(d) AS [printf('%04d-%02d-%02d', p.year, p.month, p.day) FOR p IN [jalali_parts(d::DATE)]][1];
