-- The entities that are in the articles marked `inside` more often than in the others of the table named `marked`
-- (`doc`, `group`, `source`, `language`, `inside`).
--
-- `score` is their `surprise`. Articles are compared only with others of the same source and language, so a busier
-- crawl, a new source or an outage changes what is expected, not the score.
CREATE MACRO contrast(marked, except_entity, labels, min_confidence, own, min_articles, min_score, row_limit) AS TABLE
WITH strata AS MATERIALIZED (
    SELECT *, sum(size) OVER alike AS alike, sum(size * inside::INT) OVER alike / sum(size) OVER alike AS chance
    FROM strata_of(marked, row_limit) WINDOW alike AS (PARTITION BY "group", source, language)
),
stratified AS MATERIALIZED (
    SELECT doc, stratum, stride FROM query_table(marked) JOIN strata USING ("group", source, language, inside)
),
estimated AS (FROM estimates('stratified', labels, min_confidence)),
-- A frequent entity's estimate is close and its tally is dear. For a rare one it is the other way round.
shortlist AS MATERIALIZED (
    SELECT entity FROM (
        SELECT "group", entity, sum(articles) AS present, sum(articles * chance) AS expected,
            sum(articles * inside::INT) - expected - 0.5 AS excess
        FROM without_own('estimated', 'strata', own) GROUP BY "group", entity HAVING sum(mentions * inside::INT) >= min_articles
    )
    QUALIFY row_number() OVER (
        PARTITION BY "group", present > 2000
        ORDER BY sign(excess) * (deviance(expected, excess) + deviance(present - expected, -excess)) DESC, entity
    ) <= if(present > 2000, 10 + row_limit, 500 + 5 * row_limit)
),
tallied AS (FROM tallies('stratified', 'shortlist', labels, min_confidence) ANTI JOIN keys_of(except_entity) USING (entity)),
by_source AS (
    SELECT "group", entity, source, language, alike, chance, sum(articles) AS present, sum(articles * inside::INT) AS seen,
        (0 < chance AND chance < 1 AND present < alike)::INT AS telling -- a source with nothing to compare says nothing
    FROM without_own('tallied', 'strata', own) GROUP BY "group", entity, source, language, alike, chance
),
scored AS (
    SELECT
        "group", entity, arg_max(language, (seen, language)) AS language,
        sum(seen)::BIGINT AS articles, sum(present - seen)::BIGINT AS other_articles, sum(present * chance) AS expected,
        surprise(
            sum(telling * (seen - present * chance)) - 0.5, -- the continuity correction
            sum(telling * present * chance), sum(telling * present), sum(telling * alike * chance), sum(telling * alike)
        ) AS score
    FROM by_source GROUP BY "group", entity
),
best AS MATERIALIZED (
    FROM scored WHERE articles >= min_articles AND score > 0 AND score >= min_score
    QUALIFY row_number() OVER (PARTITION BY "group" ORDER BY round(score, 6) DESC, entity) <= row_limit
)
SELECT "group", entity_id, name, english, label, articles, other_articles, expected, score, tagged_articles, other_tagged_articles
FROM with_names('best') JOIN (
    SELECT "group", sum(size * inside::INT)::BIGINT AS tagged_articles, sum(size * (NOT inside)::INT)::BIGINT AS other_tagged_articles
    FROM strata GROUP BY ALL
) USING ("group");
