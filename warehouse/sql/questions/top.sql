-- The most mentioned entities.
--   FROM top(since := '2026-06-01', labels := 'PER', group_by := 'source')
CREATE MACRO top(
    row_limit := 20, labels := ['PER', 'LOC', 'ORG'], own := false,
    since := NULL, until := NULL, sources := NULL, sections := NULL, languages := NULL, min_confidence := NULL,
    with_entity := NULL, with_phrase := NULL, group_by := NULL, one_per_story := false
) AS TABLE
WITH chosen AS MATERIALIZED (
    SELECT doc, "group", source, language
    FROM selection(since, until, sources, sections, languages, min_confidence, with_entity, with_phrase, group_by, one_per_story)
),
totals AS (
    SELECT "group", key_id, count(*) AS mentions FROM listed_facts('chosen', min_confidence, own) GROUP BY ALL
),
winners AS (
    SELECT "group", unnest(max_by(entity, (mentions, entity), row_limit::BIGINT)) AS entity
    FROM (SELECT "group", entity, sum(mentions)::BIGINT AS mentions FROM listed_entities('totals', labels) GROUP BY ALL)
    GROUP BY "group"
),
-- Two keys of one entity may share an article, so articles are counted afresh, for the winners only.
counted AS (
    SELECT "group", entity, arg_max(language, (mentions, language)) AS language,
        sum(mentions)::BIGINT AS mentions, sum(articles)::BIGINT AS articles
    FROM (
        SELECT "group", entity, language, count(*) AS mentions, count(DISTINCT doc) AS articles
        FROM winning_facts('chosen', 'winners', labels, min_confidence, own) GROUP BY ALL
    ) GROUP BY "group", entity
)
SELECT "group", entity_id, name, english, label, mentions, articles, articles / tagged_articles AS share, tagged_articles
FROM with_names('counted') JOIN (SELECT "group", count(*) AS tagged_articles FROM chosen GROUP BY ALL) USING ("group")
ORDER BY "group", mentions DESC, articles DESC, name;
