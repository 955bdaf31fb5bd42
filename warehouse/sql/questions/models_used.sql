-- Which models tagged the articles. Two for one language make counts over that range hard to compare.
--   FROM models_used(since := '2026-06-01')
CREATE MACRO models_used(
    since := NULL, until := NULL, sources := NULL, sections := NULL, languages := NULL, min_confidence := NULL,
    with_entity := NULL, with_phrase := NULL, one_per_story := false
) AS TABLE
SELECT language, model, count(*) AS articles
FROM selection(since, until, sources, sections, languages, min_confidence, with_entity, with_phrase, NULL, one_per_story)
GROUP BY ALL ORDER BY ALL;
