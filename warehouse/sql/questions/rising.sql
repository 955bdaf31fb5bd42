-- The entities in a larger share of recent articles than of those just before. See contrast.sql for the score.
-- The recent window runs from `since`, or is `days` long. It ends on `until`, or with the newest article.
--   FROM rising(days := 7, baseline_days := 28)
CREATE MACRO rising(
    days := 7, baseline_days := 28, min_articles := 4, min_score := 3,
    row_limit := 20, labels := ['PER', 'LOC', 'ORG'], own := false,
    since := NULL, until := NULL, sources := NULL, sections := NULL, languages := NULL, min_confidence := NULL,
    with_entity := NULL, with_phrase := NULL, group_by := NULL, one_per_story := false
) AS TABLE
WITH dated AS MATERIALIZED (
    SELECT doc, "group", source, language, published_on FROM selection(
        coalesce(since::DATE, until::DATE - days::INT + 1) - baseline_days::INT, coalesce(until::DATE, current_date + 1),
        sources, sections, languages, min_confidence, with_entity, with_phrase, group_by, one_per_story
    )
),
windows AS (
    SELECT coalesce(since::DATE, coalesce(until::DATE, max(published_on)) - days::INT + 1) AS recent_from FROM dated
),
marked AS MATERIALIZED (
    SELECT doc, "group", source, language, published_on >= recent_from AS inside
    FROM dated JOIN windows ON published_on >= recent_from - baseline_days::INT
)
SELECT
    "group", entity_id, name, english, label, score, articles, articles / tagged_articles AS share, tagged_articles,
    other_articles AS baseline_articles, other_articles / other_tagged_articles AS baseline_share,
    other_tagged_articles AS baseline_tagged_articles
FROM contrast('marked', NULL, labels, min_confidence, own, min_articles, min_score, row_limit)
ORDER BY "group", score DESC, name;
