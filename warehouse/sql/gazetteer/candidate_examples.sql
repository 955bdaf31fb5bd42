-- For each of these entities, its first sentence in each of the articles that were stored last.
CREATE MACRO candidate_examples(
    entities, each_has := 3,
    since := NULL, until := NULL, sources := NULL, sections := NULL, languages := NULL, min_confidence := NULL,
    with_entity := NULL, with_phrase := NULL, one_per_story := false
) AS TABLE
WITH found AS MATERIALIZED (
    SELECT entity, doc, field, start_char, end_char, sentence_start, sentence_end
    FROM confident_facts(min_confidence) JOIN (
        SELECT key_id, entity FROM resolved_keys WHERE entity IN (SELECT unnest(entities))
    ) USING (key_id)
    WHERE doc IN (
        SELECT doc FROM selection(since, until, sources, sections, languages, min_confidence, with_entity, with_phrase, NULL, one_per_story)
    )
    QUALIFY row_number() OVER (PARTITION BY entity ORDER BY doc DESC, start_char) <= each_has
),
placed AS MATERIALIZED (SELECT found.*, article_id FROM found JOIN tagged_articles USING (doc))
SELECT
    entity, if(field = 'title', title, text)[sentence_start + 1 : sentence_end] AS sentence,
    start_char - sentence_start AS start, end_char - sentence_start AS "end", article_id, source, published_on, url
FROM placed JOIN articles USING (article_id) ORDER BY entity, doc DESC;
