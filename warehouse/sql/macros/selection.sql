-- The tagged articles that a question is about: one row for each article and group. Every share is a share of these.
-- `query_table(if(…))` picks a step before the query is planned, so a filter that isn't set costs nothing.
CREATE MACRO selection(
    since := NULL, until := NULL, sources := NULL, sections := NULL, languages := NULL, min_confidence := NULL,
    with_entity := NULL, with_phrase := NULL, group_by := NULL, one_per_story := false
) AS TABLE
WITH every_article AS (FROM tagged_articles),
passing AS (FROM grouped('every_article', since, until, sources, sections, languages, group_by)),
naming AS (FROM passing SEMI JOIN entity_facts(with_entity, NULL, min_confidence) USING (doc)),
holding AS (
    FROM query_table(if(with_entity IS NULL, 'passing', 'naming'))
    SEMI JOIN phrase_articles(with_phrase, since, until, sources, languages) USING (article_id)
),
filtered AS (FROM query_table(if(with_phrase IS NOT NULL, 'holding', if(with_entity IS NULL, 'passing', 'naming')))),
-- In each group, a story is its first article there.
retold AS (
    SELECT "group", doc FROM filtered
    JOIN (FROM stories UNION ALL SELECT DISTINCT story_id, story_id FROM stories) USING (article_id)
    QUALIFY row_number() OVER (PARTITION BY "group", story_id ORDER BY published_on, doc) > 1
),
told_once AS (FROM filtered ANTI JOIN retold USING ("group", doc))
SELECT doc, article_id, source, language, published_on, model, "group"
FROM query_table(if(one_per_story, 'told_once', 'filtered'));
