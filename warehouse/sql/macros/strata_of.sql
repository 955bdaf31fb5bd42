-- Parts the articles of the table named `marked` (`doc`, `group`, `source`, `language`, `inside`) by all but `doc`.
-- `estimates` reads one in every `stride` of a stratum's articles: all of them, unless there are many thousands.
CREATE MACRO strata_of(marked, row_limit) AS TABLE
SELECT
    row_number() OVER ()::INT AS stratum, "group", source, language, inside,
    count(*) AS size, (1 + count(*) // (10000 + 100 * row_limit))::INT AS stride
FROM query_table(marked) GROUP BY "group", source, language, inside;
