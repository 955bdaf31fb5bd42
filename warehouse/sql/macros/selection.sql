-- The tagged articles that a question is about: one row for each article and group. Every share is a share of these.
CREATE MACRO selection(
    since := NULL, until := NULL, sources := NULL, sections := NULL, languages := NULL, min_confidence := NULL,
    with_entity := NULL, with_phrase := NULL, group_by := NULL, one_per_story := false
) AS TABLE
WITH filtered AS NOT MATERIALIZED (
    SELECT
        doc, article_id, source, language, published_on, model,
        CASE coalesce(group_by, '')
            WHEN '' THEN '' WHEN 'language' THEN language WHEN 'source' THEN source WHEN 'collection' THEN collection
            ELSE error('group_by is language, source or collection.')
        END AS "group"
    FROM tagged_articles
    LEFT JOIN (FROM collections WHERE group_by = 'collection') USING (source)
    WHERE (since IS NULL OR published_on >= since::DATE) AND (until IS NULL OR published_on <= until::DATE)
        AND allows(sources, source) AND allows(sections, section) AND allows(languages, language)
        AND (group_by IS DISTINCT FROM 'collection' OR collection IS NOT NULL)
        AND (with_entity IS NULL OR doc IN (SELECT doc FROM entity_facts(with_entity, NULL, min_confidence)))
        AND (with_phrase IS NULL OR article_id IN (
            SELECT article_id FROM phrase_articles(with_phrase, since, until, sources, languages) WHERE mentions > 0
        ))
)
FROM filtered WHERE NOT one_per_story
UNION ALL
-- In each group, a story is its first article there.
SELECT filtered.* FROM filtered LEFT JOIN stories USING (article_id) WHERE one_per_story
QUALIFY row_number() OVER (PARTITION BY "group", coalesce(story_id, article_id) ORDER BY published_on, doc) = 1;
