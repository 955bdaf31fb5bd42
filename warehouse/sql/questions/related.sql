-- The entities that share articles with an entity or a phrase more than chance would have it. See contrast.sql.
-- `articles` have both; `lift` is that number over the expected one.
--   FROM related('Erbil', labels := 'PER')
CREATE MACRO related(
    subject := NULL, phrase := NULL, min_articles := 2, min_score := 0,
    row_limit := 20, labels := ['PER', 'LOC', 'ORG'], own := false,
    since := NULL, until := NULL, sources := NULL, sections := NULL, languages := NULL, min_confidence := NULL,
    with_entity := NULL, with_phrase := NULL, group_by := NULL, one_per_story := false
) AS TABLE
WITH marked AS MATERIALIZED (
    SELECT doc, "group", source, language, mentions IS NOT NULL AS inside
    FROM selection(since, until, sources, sections, languages, min_confidence, with_entity, with_phrase, group_by, one_per_story)
    LEFT JOIN hits(subject, phrase, NULL, min_confidence, since, until, sources, languages) USING (doc)
)
SELECT
    "group", entity_id, name, english, label, score, articles / expected AS lift, articles,
    tagged_articles AS subject_articles, articles / (tagged_articles + other_tagged_articles) AS share,
    tagged_articles + other_tagged_articles AS tagged_articles
FROM contrast('marked', subject, labels, min_confidence, own, min_articles, min_score, row_limit)
ORDER BY "group", score DESC, name;
