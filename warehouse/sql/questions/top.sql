-- The most mentioned entities.
--   FROM top(since := '2026-06-01', labels := 'PER', group_by := 'source')
CREATE MACRO top(
    row_limit := 20, labels := ['PER', 'LOC', 'ORG'], own := false,
    since := NULL, until := NULL, sources := NULL, sections := NULL, languages := NULL, min_confidence := NULL,
    with_entity := NULL, with_phrase := NULL, group_by := NULL, one_per_story := false
) AS TABLE
WITH chosen AS MATERIALIZED (
    SELECT doc, "group", source, language, true AS inside
    FROM selection(since, until, sources, sections, languages, min_confidence, with_entity, with_phrase, group_by, one_per_story)
),
strata AS MATERIALIZED (FROM strata_of('chosen', row_limit)),
stratified AS MATERIALIZED (SELECT doc, stratum, stride FROM chosen JOIN strata USING ("group", source, language)),
estimated AS (FROM estimates('stratified', labels, min_confidence)),
shortlist AS MATERIALIZED (
    SELECT unnest(max_by(entity, (mentions, entity), (10 + 2 * row_limit)::BIGINT)) AS entity
    FROM (SELECT "group", entity, sum(mentions)::BIGINT AS mentions FROM without_own('estimated', 'strata', own) GROUP BY ALL)
    GROUP BY "group"
),
tallied AS (FROM tallies('stratified', 'shortlist', labels, min_confidence)),
by_language AS (
    SELECT "group", entity, language, sum(mentions) AS mentions, sum(articles) AS articles
    FROM without_own('tallied', 'strata', own) GROUP BY ALL
),
best AS MATERIALIZED (
    SELECT "group", entity, arg_max(language, (mentions, language)) AS language,
        sum(mentions)::BIGINT AS mentions, sum(articles)::BIGINT AS articles
    FROM by_language GROUP BY "group", entity
    QUALIFY row_number() OVER (PARTITION BY "group" ORDER BY sum(mentions) DESC, sum(articles) DESC, entity) <= row_limit
)
SELECT "group", entity_id, name, english, label, mentions, articles, articles / tagged_articles AS share, tagged_articles
FROM with_names('best') JOIN (SELECT "group", sum(size)::BIGINT AS tagged_articles FROM strata GROUP BY ALL) USING ("group")
ORDER BY "group", mentions DESC, articles DESC, name;
