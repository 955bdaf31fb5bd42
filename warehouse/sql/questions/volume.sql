-- How many tagged articles there are in each period, named by its first day. Undated ones get a last row with no day.
--   FROM volume(per := 'week', group_by := 'source')
CREATE MACRO volume(
    per := 'day', calendar := 'gregorian', week_start := 1,
    since := NULL, until := NULL, sources := NULL, sections := NULL, languages := NULL, min_confidence := NULL,
    with_entity := NULL, with_phrase := NULL, group_by := NULL, one_per_story := false
) AS TABLE
SELECT "group", period_start(day, per, calendar, week_start) AS published_on, sum(tagged)::BIGINT AS tagged_articles FROM (
    SELECT "group", published_on AS day, count(*) AS tagged
    FROM selection(since, until, sources, sections, languages, min_confidence, with_entity, with_phrase, group_by, one_per_story)
    GROUP BY ALL
) GROUP BY ALL ORDER BY ALL;
