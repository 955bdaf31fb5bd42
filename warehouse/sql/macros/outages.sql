-- The days on which a source was down, given the table named `printed` (`source`, `published_on`, `tagged`).
-- Imported articles come with no record of outages, but a source that prints ten a day doesn't fall silent by chance.
CREATE MACRO outages(printed) AS TABLE
WITH by_day AS (
    SELECT source, published_on AS day, sum(tagged) AS tagged FROM query_table(printed)
    WHERE published_on <= current_date + 1 GROUP BY ALL
),
expected AS (
    SELECT source, began + unnest(range(ended - began + 1))::INT AS day
    FROM (SELECT source, min(day) AS began, max(day) AS ended FROM by_day GROUP BY source HAVING median(tagged) >= 10)
),
weekdays AS (
    SELECT source, day, tagged, count(tagged) OVER (PARTITION BY source, isodow(day)) AS worked
    FROM expected LEFT JOIN by_day USING (source, day)
),
silences AS (
    -- A weekday on which it seldom prints is its day off.
    SELECT source, day FROM weekdays QUALIFY tagged IS NULL AND 2 * worked + 2 >= max(worked) OVER (PARTITION BY source)
)
SELECT source, day, source || ' down' AS cause FROM down_days
UNION ALL
SELECT source, day, source || ' silent' FROM silences ANTI JOIN down_days USING (source, day);
