-- The newest sentences that mention an entity or hold a phrase. `surface` begins at `position` in `sentence`, from 0.
--   FROM context('Erbil', row_limit := 5)
CREATE MACRO context(
    subject := NULL, phrase := NULL, row_limit := 20, labels := NULL,
    since := NULL, until := NULL, sources := NULL, sections := NULL, languages := NULL, min_confidence := NULL,
    with_entity := NULL, with_phrase := NULL, group_by := NULL, one_per_story := false
) AS TABLE
WITH ranked AS MATERIALIZED (
    -- One integer orders by day, then by `doc`, and keeping the few largest is far quicker than sorting.
    SELECT "group", unnest(max_by(doc, coalesce(published_on - DATE '0001-01-01', -1)::BIGINT * 4294967296 + doc, row_limit::BIGINT)) AS doc
    FROM selection(since, until, sources, sections, languages, min_confidence, with_entity, with_phrase, group_by, one_per_story)
    SEMI JOIN hits(subject, phrase, labels, min_confidence, since, until, sources, languages) USING (doc)
    GROUP BY "group"
),
newest AS MATERIALIZED (SELECT "group", doc, article_id, published_on FROM tagged_articles JOIN ranked USING (doc)),
their_facts AS MATERIALIZED (FROM confident_facts(min_confidence) SEMI JOIN newest USING (doc)),
-- Sentences are chosen before any text is read: one article may have thousands.
spans AS MATERIALIZED (
    SELECT "group", doc, article_id, published_on, field, sentence_start, sentence_end,
        min(start_char) AS start_char, arg_min(end_char, start_char) AS end_char
    FROM their_facts SEMI JOIN keys_of(subject, labels) USING (key_id) JOIN newest USING (doc)
    GROUP BY "group", doc, article_id, published_on, field, sentence_start, sentence_end
    QUALIFY row_number() OVER (PARTITION BY "group" ORDER BY published_on DESC NULLS LAST, doc DESC, field DESC, sentence_start) <= row_limit
),
by_entity AS (
    SELECT "group", doc, field, sentence_start AS place, published_on, source, language, url, title, article_id,
        if(field = 'title', title, text)[sentence_start + 1 : sentence_end] AS sentence,
        start_char - sentence_start AS position, sentence[position + 1 : end_char - sentence_start] AS surface
    FROM (SELECT * EXCLUDE (published_on) FROM spans) JOIN articles_of('spans') USING (article_id)
),
pieces AS (
    SELECT * EXCLUDE (parts), trim(unnest(parts), e' \n') AS sentence, generate_subscripts(parts, 1) AS place FROM (
        SELECT "group", doc, published_on, source, language, url, title, article_id, regexp_extract_all(
            concat(title, e'\n', text), if(regexp_matches(phrase, '[.!?؟]'), '[^\n]+', '[^\n]+?(?:[.!?؟]+ |\n|$)')
        ) AS parts
        FROM (SELECT "group", doc, article_id FROM newest) JOIN articles_of('newest') USING (article_id)
    )
),
by_phrase AS (
    SELECT *, 'text' AS field, strpos(sentence, bounded) + strpos(bounded, surface) - 2 AS position FROM (
        SELECT *,
            CASE language WHEN 'ckb' THEN regexp_extract(sentence, phrase_pattern(phrase, 'ckb'))
                ELSE regexp_extract(sentence, phrase_pattern(phrase, 'fa')) END AS bounded,
            CASE language WHEN 'ckb' THEN regexp_extract(bounded, phrase_pattern(phrase, 'ckb'), 1)
                ELSE regexp_extract(bounded, phrase_pattern(phrase, 'fa'), 1) END AS surface
        FROM pieces
    ) WHERE surface <> ''
)
SELECT "group", published_on, source, language, sentence, url, title, article_id, surface, position
FROM query_table(if(phrase IS NULL, 'by_entity', 'by_phrase'))
QUALIFY row_number() OVER (PARTITION BY "group" ORDER BY published_on DESC NULLS LAST, doc DESC, field DESC, place) <= row_limit
ORDER BY "group", published_on DESC NULLS LAST, doc DESC, field DESC, place;
