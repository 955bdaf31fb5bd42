-- Scores the entities that the gazetteer doesn't know, and keeps the best.
CREATE MACRO candidate_scores(
    row_limit := 50, labels := ['PER', 'LOC', 'ORG'],
    since := NULL, until := NULL, sources := NULL, sections := NULL, languages := NULL, min_confidence := NULL,
    with_entity := NULL, with_phrase := NULL, one_per_story := false
) AS TABLE
WITH chosen AS MATERIALIZED (
    SELECT doc, article_id, source, published_on
    FROM selection(since, until, sources, sections, languages, min_confidence, with_entity, with_phrase, NULL, one_per_story)
),
-- With every article of a language chosen, the totals are there already.
stored AS (
    SELECT entity, total AS mentions FROM resolved_keys
    WHERE total > 0 AND status IS NULL AND allows(languages, language) AND allows_label(labels, label)
),
by_key AS (SELECT key_id, count(*) AS mentions FROM facts SEMI JOIN chosen USING (doc) GROUP BY ALL),
counted AS (
    SELECT entity, sum(mentions) AS mentions FROM listed_entities('by_key', labels)
    ANTI JOIN (SELECT entity FROM resolved_keys WHERE status IS NOT NULL) USING (entity) GROUP BY entity
),
-- A frequent name is judged by a sample: one article in `stride`.
shortlist AS MATERIALIZED (
    SELECT entity, (1 + mentions // 500)::INTEGER AS stride
    FROM query_table(if(
        coalesce(since::TEXT, until::TEXT, sources::TEXT, sections::TEXT, with_entity::TEXT, with_phrase::TEXT) IS NULL,
        'stored', 'counted'
    ))
    ORDER BY mentions DESC, entity LIMIT 4 * row_limit::BIGINT + 600
),
own_keys AS MATERIALIZED (
    SELECT key_id, entity, stride, language, name, label, bare_key, mentions FROM resolved_keys JOIN shortlist USING (entity)
),
named AS MATERIALIZED (
    SELECT entity, language, name, label, any_value(bare_key) AS bare_key, sum(mentions) AS ever FROM own_keys GROUP BY ALL
),
-- Names a hundred times rarer than all of these can't change a score.
rivals AS MATERIALIZED (
    SELECT entity, language, label, name, bare_key, mentions, total, status FROM resolved_keys
    WHERE greatest(mentions, total) > (SELECT min(ever) // 100 FROM named)::BIGINT AND allows(languages, language)
),
sampled AS MATERIALIZED (
    SELECT entity, stride, doc, coalesce(confidence, 1) AS confidence,
        -- Boilerplate is one sentence over and over: the same length, with the name in the same place.
        (sentence_end - sentence_start) * 4096::BIGINT + start_char - sentence_start AS context
    FROM confident_facts(min_confidence) SEMI JOIN own_keys USING (key_id)
    LEFT JOIN (SELECT key_id, entity, stride FROM own_keys) USING (key_id)
    WHERE (doc + entity % 1024) % stride = 0
),
evidence AS (
    SELECT
        entity, count(DISTINCT story) * stride AS stories, count(DISTINCT source) AS outlets,
        (count(DISTINCT context) - 1) * stride + 1 AS contexts, avg(confidence) AS confidence, max(published_on) AS last_seen
    FROM sampled JOIN with_stories('chosen') USING (doc) GROUP BY entity, stride
),
namesakes AS (
    SELECT named.entity, sum(rivals.mentions) AS under_other_labels, bool_or(status IS NOT NULL) AS decided
    FROM rivals JOIN named USING (language, bare_key) WHERE rivals.entity <> named.entity GROUP BY ALL
),
-- A fragment begins or ends longer names: وزارت (Ministry), a given name, a surname. Places may follow "city" or the like.
longer AS (
    SELECT language, label, piece AS name, sum(total) AS in_longer_names FROM (
        SELECT language, label, total, unnest(list_distinct(
            [split_part(name, ' ', 1), regexp_extract(name, '^(\S+ \S+) ', 1)] || if(label = 'LOC', [], [
                split_part(name, ' ', -1), regexp_extract(name, ' (\S+ \S+)$', 1), name[instr(name, ' ') + 1 :]
            ])
        )) AS piece
        FROM rivals WHERE total > 1 AND contains(name, ' ') AND allows_label(labels, label)
    ) WHERE piece IN (SELECT name FROM named) GROUP BY ALL
),
weighed AS (
    SELECT *, ever / (ever + coalesce(under_other_labels, 0)) AS agreement,
        ever / (ever + coalesce(in_longer_names, 0)) AS wholeness,
        max(last_seen) OVER (PARTITION BY language) - last_seen AS days_unseen
    FROM evidence JOIN named USING (entity) LEFT JOIN namesakes USING (entity) LEFT JOIN longer USING (language, label, name)
)
SELECT
    entity, name, language, label,
    round(
        ln(1 + least(stories, contexts)) * (1 + ln(outlets) / 10) * confidence ^ 3 * agreement * wholeness
        * if(label = 'PER' AND NOT contains(name, ' '), 0.5, 1)
        * (0.8 + 0.2 * coalesce(0.5 ^ (days_unseen / 30), 0.5)),
        3
    ) AS score,
    round(confidence, 3) AS confidence, round(agreement, 3) AS agreement
FROM weighed
-- A rare second label is the tagger's slip, and would bring a decided name back.
WHERE decided IS NOT true OR agreement > 0.5 OR (agreement > 0.2 AND stories >= 5)
ORDER BY score DESC, ever DESC, entity LIMIT row_limit;
