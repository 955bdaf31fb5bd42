-- The entities that the gazetteer doesn't know, best evidence first. `hewal candidates` also sinks common words.
--   FROM candidates(languages := 'ckb', labels := 'PER')
CREATE MACRO candidates(
    row_limit := 50, labels := ['PER', 'LOC', 'ORG'],
    since := NULL, until := NULL, sources := NULL, sections := NULL, languages := NULL, min_confidence := NULL,
    with_entity := NULL, with_phrase := NULL, one_per_story := false
) AS TABLE
WITH best AS MATERIALIZED (
    FROM candidate_scores(row_limit, labels, since, until, sources, sections, languages, min_confidence, with_entity, with_phrase, one_per_story)
)
SELECT printf('E%016X', entity) AS entity_id, name, language, label, mentions, articles, score, stories,
    outlets AS sources, confidence, agreement, last_seen
FROM best JOIN candidate_counts(
    (SELECT list(entity) FROM best), 0, since, until, sources, sections, languages, min_confidence, with_entity, with_phrase, one_per_story
) USING (entity)
ORDER BY score DESC, mentions DESC, entity_id;
