-- The entities that the gazetteer doesn't know, best evidence first. `hewal candidates` also sinks common words.
--   FROM candidates(languages := 'ckb', labels := 'PER')
CREATE MACRO candidates(
    row_limit := 50, labels := ['PER', 'LOC', 'ORG'],
    since := NULL, until := NULL, sources := NULL, sections := NULL, languages := NULL, min_confidence := NULL,
    with_entity := NULL, with_phrase := NULL, one_per_story := false
) AS TABLE
WITH chosen AS MATERIALIZED (
    SELECT doc, article_id, source, language, published_on
    FROM selection(since, until, sources, sections, languages, min_confidence, with_entity, with_phrase, NULL, one_per_story)
),
-- With every article of a language chosen, the totals are there already.
totals AS (
    SELECT key_id, mentions FROM resolved_keys
    WHERE coalesce(since::TEXT, until::TEXT, sources::TEXT, sections::TEXT, with_entity::TEXT, with_phrase::TEXT) IS NULL
        AND allows(languages, language) AND status IS NULL AND mentions > 0
    UNION ALL
    SELECT key_id, count(*) FROM facts SEMI JOIN chosen USING (doc)
    WHERE coalesce(since::TEXT, until::TEXT, sources::TEXT, sections::TEXT, with_entity::TEXT, with_phrase::TEXT) IS NOT NULL
    GROUP BY ALL
),
shortlist AS MATERIALIZED (
    SELECT entity FROM listed_entities('totals', labels)
    ANTI JOIN (SELECT entity FROM resolved_keys WHERE status IS NOT NULL) USING (entity)
    GROUP BY entity ORDER BY sum(mentions) DESC, entity LIMIT 4 * row_limit::BIGINT + 600
),
own_keys AS MATERIALIZED (
    SELECT key_id, entity, language, name, label, bare_key, mentions FROM resolved_keys SEMI JOIN shortlist USING (entity)
),
named AS MATERIALIZED (
    SELECT entity, language, name, label, any_value(bare_key) AS bare_key, sum(mentions) AS ever FROM own_keys GROUP BY ALL
),
evidence AS (
    SELECT
        entity, count(*) AS mentions, count(DISTINCT doc) AS articles,
        count(DISTINCT coalesce(story_id, article_id)) AS stories, count(DISTINCT source) AS outlets,
        -- Boilerplate is one sentence over and over: the same length, with the name in the same place.
        count(DISTINCT (sentence_end - sentence_start) * 4096::BIGINT + start_char - sentence_start) AS contexts,
        avg(coalesce(confidence, 1)) AS confidence, max(published_on) AS last_seen
    FROM confident_facts(min_confidence) JOIN (SELECT key_id, entity FROM own_keys) USING (key_id)
    JOIN (FROM chosen LEFT JOIN stories USING (article_id)) USING (doc)
    GROUP BY entity
),
namesakes AS (
    SELECT language, bare_key, sum(mentions) AS under_any_label
    FROM resolved_keys SEMI JOIN named USING (language, bare_key) GROUP BY ALL
),
-- A fragment begins or ends longer names: وزارت (Ministry), a given name, a surname. Places may follow "city" or the like.
longer AS (
    SELECT language, label, piece AS name, sum(total) AS in_longer_names FROM (
        SELECT language, label, total, unnest(list_distinct(
            [split_part(name, ' ', 1), regexp_extract(name, '^(\S+ \S+) ', 1)] || if(label = 'LOC', [], [
                split_part(name, ' ', -1), regexp_extract(name, ' (\S+ \S+)$', 1), name[instr(name, ' ') + 1 :]
            ])
        )) AS piece
        FROM resolved_keys WHERE total > 1 AND contains(name, ' ') AND allows(labels, label) AND allows(languages, language)
    ) WHERE piece IN (SELECT name FROM named) GROUP BY ALL
),
weighed AS (
    SELECT *, ever / under_any_label AS agreement, ever / (ever + coalesce(in_longer_names, 0)) AS wholeness,
        max(last_seen) OVER (PARTITION BY language) - last_seen AS days_unseen
    FROM evidence JOIN named USING (entity) JOIN namesakes USING (language, bare_key)
    LEFT JOIN longer USING (language, label, name)
)
SELECT
    printf('E%016X', entity) AS entity_id, name, language, label, mentions, articles,
    round(
        ln(1 + least(stories, contexts)) * (1 + ln(outlets) / 10) * confidence ^ 3 * agreement * wholeness
        * if(label = 'PER' AND NOT contains(name, ' '), 0.5, 1)
        * (0.8 + 0.2 * coalesce(0.5 ^ (days_unseen / 30), 0.5)),
        3
    ) AS score,
    stories, outlets AS sources, round(confidence, 3) AS confidence, round(agreement, 3) AS agreement, last_seen
FROM weighed
-- A rare second label is the tagger's slip, and would bring a decided name back.
WHERE agreement > 0.5 OR (agreement > 0.2 AND stories >= 5) OR NOT EXISTS (
    FROM resolved_keys AS other WHERE other.status IS NOT NULL AND other.mentions > 0
        AND other.language = weighed.language AND other.bare_key = weighed.bare_key
)
ORDER BY score DESC, mentions DESC, entity_id LIMIT row_limit;
