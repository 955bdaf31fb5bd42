-- The newest sentences that mention an entity or hold a phrase. `surface` begins at `position` in `sentence`, from 0.
--   FROM context('Erbil', row_limit := 5)
CREATE MACRO context(
    subject := NULL, phrase := NULL, row_limit := 20, labels := NULL,
    since := NULL, until := NULL, sources := NULL, sections := NULL, languages := NULL, min_confidence := NULL,
    with_entity := NULL, with_phrase := NULL, group_by := NULL, one_per_story := false
) AS TABLE
WITH newest AS MATERIALIZED (
    SELECT "group", unnest(
        max_by({'doc': doc, 'article_id': article_id}, (coalesce(published_on, '-infinity'), doc), row_limit::BIGINT),
        recursive := true
    )
    FROM selection(since, until, sources, sections, languages, min_confidence, with_entity, with_phrase, group_by, one_per_story)
    SEMI JOIN hits(subject, phrase, labels, min_confidence, since, until, sources, languages) USING (doc)
    GROUP BY "group"
),
texts AS MATERIALIZED (
    SELECT "group", doc, article_id, source, language, url, published_on, title, text
    FROM articles JOIN newest USING (article_id)
),
sentences AS (
    SELECT
        "group", doc, field, sentence_start AS place, min(start_char) - sentence_start AS position,
        any_value(if(field = 'title', title, text)[sentence_start + 1 : sentence_end]) AS sentence,
        arg_min(if(field = 'title', title, text)[start_char + 1 : end_char], start_char) AS surface
    FROM entity_facts(subject, labels, min_confidence) JOIN texts USING (doc)
    GROUP BY "group", doc, field, sentence_start
    UNION ALL
    SELECT "group", doc, 'text', place, strpos(sentence, bounded) + strpos(bounded, surface) - 2, sentence, surface FROM (
        SELECT "group", doc, place, trim(piece, e' \n') AS sentence,
            CASE language WHEN 'ckb' THEN regexp_extract(sentence, phrase_pattern(phrase, 'ckb'))
                ELSE regexp_extract(sentence, phrase_pattern(phrase, 'fa')) END AS bounded,
            CASE language WHEN 'ckb' THEN regexp_extract(bounded, phrase_pattern(phrase, 'ckb'), 1)
                ELSE regexp_extract(bounded, phrase_pattern(phrase, 'fa'), 1) END AS surface
        FROM texts, unnest(regexp_extract_all(
            concat(title, e'\n', text), if(regexp_matches(phrase, '[.!?؟]'), '[^\n]+', '[^\n]+?(?:[.!?؟]+ |\n|$)')
        )) WITH ORDINALITY AS pieces(piece, place)
        WHERE phrase IS NOT NULL
    ) WHERE surface <> ''
)
SELECT "group", published_on, source, language, sentence, url, title, article_id, surface, position
FROM sentences JOIN texts USING ("group", doc)
QUALIFY row_number() OVER (PARTITION BY "group" ORDER BY published_on DESC NULLS LAST, doc DESC, field DESC, place) <= row_limit
ORDER BY "group", published_on DESC NULLS LAST, doc DESC, field DESC, place;
