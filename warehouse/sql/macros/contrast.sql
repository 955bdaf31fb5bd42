-- The entities that are in the articles marked `inside` more often than in the others of the table named `marked`
-- (`doc`, `group`, `source`, `language`, `inside`).
--
-- `score` is the Cochran-Mantel-Haenszel z, with continuity correction. It compares articles only with others of the
-- same source and language, so a busier crawl, a new source or an outage changes what is expected, not the score.
CREATE MACRO contrast(marked, except_entity, labels, min_confidence, own, min_articles, min_score, row_limit) AS TABLE
WITH strata AS (
    SELECT
        row_number() OVER ()::INT AS stratum, "group", source, language,
        count(*) AS size, count_if(inside) AS size_inside, avg(inside::INT) AS chance
    FROM query_table(marked) GROUP BY "group", source, language
),
compared AS MATERIALIZED (
    SELECT doc, "group", source, stratum, inside, chance FROM query_table(marked) JOIN strata USING ("group", source, language)
),
-- Counting distinct articles for millions of keys is slow, so a close estimate picks the candidates first.
estimates AS (
    SELECT "group", key_id, sum(inside::INT / repeats) AS seen, sum(chance / repeats) AS expected,
        sum(chance * (1 - chance) / repeats) AS variance
    FROM listed_facts('compared', min_confidence, own) GROUP BY ALL
),
shortlist AS (
    SELECT "group", unnest(max_by(entity, estimate, (200 + 5 * row_limit)::BIGINT)) AS entity FROM (
        SELECT "group", entity,
            (sum(seen) > min_articles - 0.5, (sum(seen) - sum(expected)) / sqrt(sum(variance) + 1e-9), entity) AS estimate
        FROM listed_entities('estimates', labels) ANTI JOIN keys_of(except_entity) USING (entity)
        GROUP BY "group", entity HAVING sum(seen) > 0
    ) GROUP BY "group"
),
counts AS (
    SELECT entity, stratum, count(*) AS present, count_if(inside) AS seen FROM (
        SELECT DISTINCT entity, stratum, doc, inside FROM winning_facts('compared', 'shortlist', labels, min_confidence, own)
    ) GROUP BY ALL
),
scored AS (
    SELECT
        "group", entity, arg_max(language, (seen, language)) AS language,
        sum(seen)::BIGINT AS articles, sum(present - seen)::BIGINT AS other_articles, sum(present * chance) AS expected,
        sum(present * chance * (1 - chance) * (size - present) / greatest(size - 1, 1)) AS variance
    FROM counts JOIN strata USING (stratum) GROUP BY "group", entity
),
best AS (
    SELECT *, (articles - expected - 0.5) / sqrt(variance) AS score FROM scored
    WHERE variance > 0 AND articles >= min_articles AND score >= min_score
    QUALIFY row_number() OVER (PARTITION BY "group" ORDER BY round(score, 6) DESC, entity) <= row_limit
)
SELECT "group", entity_id, name, english, label, articles, other_articles, expected, score, tagged_articles, other_tagged_articles
FROM with_names('best') JOIN (
    SELECT "group", sum(size_inside)::BIGINT AS tagged_articles, sum(size - size_inside)::BIGINT AS other_tagged_articles
    FROM strata GROUP BY ALL
) USING ("group");
