-- The first day of a Jalali year, by the 33-year cycle.
CREATE MACRO nowruz(y) AS DATE '2024-03-20' + (365 * (y - 1403) + (8 * y + 21) // 33 - 340)::INT;
