-- The entities that are in the articles marked `inside` more often than in the others of the table named `marked`
-- (`doc`, `group`, `source`, `language`, `inside`).
--
-- `score` is the Cochran-Mantel-Haenszel z, with continuity correction. It compares articles only with others of the
-- same source and language, so a busier crawl, a new source or an outage changes what is expected, not the score.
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
        SELECT "group", entity, sum(articles) > 2000 AS frequent,
            (sum(articles * (inside::INT - chance)) - 0.5) / sqrt(sum(articles * chance * (1 - chance)) + 1e-9) AS estimate
        FROM without_own('estimated', 'strata', own) GROUP BY "group", entity HAVING sum(mentions * inside::INT) >= min_articles
    )
    QUALIFY row_number() OVER (PARTITION BY "group", frequent ORDER BY estimate DESC, entity)
        <= if(frequent, 10 + row_limit, 500 + 5 * row_limit)
),
tallied AS (FROM tallies('stratified', 'shortlist', labels, min_confidence) ANTI JOIN keys_of(except_entity) USING (entity)),
by_source AS (
    SELECT "group", entity, source, language, alike, chance, sum(articles) AS present, sum(articles * inside::INT) AS seen
    FROM without_own('tallied', 'strata', own) GROUP BY ALL
),
scored AS (
    SELECT
        "group", entity, arg_max(language, (seen, language)) AS language,
        sum(seen)::BIGINT AS articles, sum(present - seen)::BIGINT AS other_articles, sum(present * chance) AS expected,
        sum(present * chance * (1 - chance) * (alike - present) / greatest(alike - 1, 1)) AS variance
    FROM by_source GROUP BY "group", entity
),
best AS MATERIALIZED (
    SELECT *, (articles - expected - 0.5) / sqrt(variance) AS score FROM scored
    WHERE variance > 0 AND articles >= min_articles AND score >= min_score
    QUALIFY row_number() OVER (PARTITION BY "group" ORDER BY round(score, 6) DESC, entity) <= row_limit
)
SELECT "group", entity_id, name, english, label, articles, other_articles, expected, score, tagged_articles, other_tagged_articles
FROM with_names('best') JOIN (
    SELECT "group", sum(size * inside::INT)::BIGINT AS tagged_articles, sum(size * (NOT inside)::INT)::BIGINT AS other_tagged_articles
    FROM strata GROUP BY ALL
) USING ("group");
