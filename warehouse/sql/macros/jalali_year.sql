CREATE MACRO jalali_year(d) AS year(d) - 621 - (d < nowruz(year(d) - 621))::INT;
