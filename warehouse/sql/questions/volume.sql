-- How many tagged articles there are on each day. Undated ones get a last row with no day.
--   FROM volume(group_by := 'source')
CREATE MACRO volume(
    since := NULL, until := NULL, sources := NULL, sections := NULL, languages := NULL, min_confidence := NULL,
    with_entity := NULL, with_phrase := NULL, group_by := NULL, one_per_story := false
) AS TABLE
SELECT "group", published_on, count(*) AS tagged_articles
FROM selection(since, until, sources, sections, languages, min_confidence, with_entity, with_phrase, group_by, one_per_story)
GROUP BY ALL ORDER BY ALL;
