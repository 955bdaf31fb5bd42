-- Exact counts for these entities, and the articles of each that were stored last.
CREATE MACRO candidate_counts(
    entities, each_has := 3,
    since := NULL, until := NULL, sources := NULL, sections := NULL, languages := NULL, min_confidence := NULL,
    with_entity := NULL, with_phrase := NULL, one_per_story := false
) AS TABLE
WITH chosen AS MATERIALIZED (
    SELECT doc, article_id, source, published_on
    FROM selection(since, until, sources, sections, languages, min_confidence, with_entity, with_phrase, NULL, one_per_story)
),
told AS MATERIALIZED (SELECT * REPLACE (hash(source) AS source) FROM with_stories('chosen')),
their_keys AS MATERIALIZED (SELECT key_id, entity FROM resolved_keys WHERE entity IN (SELECT unnest(entities))),
-- As in `tallies`, each article is a bit of a block of 64, and so is each story.
blocks AS MATERIALIZED (
    SELECT entity, doc >> 6 AS block, story >> 6 AS story_block, source, count(*) AS mentions, max(published_on) AS last_seen,
        bit_or(1::UBIGINT << (doc & 63)::UBIGINT) AS docs, bit_or(1::UBIGINT << (story & 63)::UBIGINT) AS tellings
    FROM confident_facts(min_confidence) SEMI JOIN their_keys USING (key_id)
    JOIN told USING (doc) LEFT JOIN their_keys USING (key_id)
    GROUP BY ALL
),
by_article AS (
    SELECT entity, sum(bit_count(docs))::BIGINT AS articles, list_reverse_sort(flatten([
        [newest.block * 64 + place FOR place IN range(64) IF newest.docs >> place::UBIGINT & 1 = 1]
        FOR newest IN max({'block': block, 'docs': docs}, each_has::BIGINT + 1)
    ]))[: each_has] AS latest
    FROM (SELECT entity, block, bit_or(docs) AS docs FROM blocks GROUP BY ALL) GROUP BY entity
),
by_story AS (
    SELECT entity, sum(bit_count(tellings))::BIGINT AS stories
    FROM (SELECT entity, bit_or(tellings) AS tellings FROM blocks GROUP BY entity, story_block) GROUP BY entity
)
FROM (
    SELECT entity, sum(mentions)::BIGINT AS mentions, count(DISTINCT source) AS outlets, max(last_seen) AS last_seen
    FROM blocks GROUP BY entity
) JOIN by_article USING (entity) JOIN by_story USING (entity);
