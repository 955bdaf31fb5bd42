-- The first sentence with each of these entities, in the article at the same place in `docs`.
CREATE MACRO candidate_examples(entities, docs, min_confidence := NULL) AS TABLE
WITH wanted AS MATERIALIZED (SELECT unnest(entities) AS entity, unnest(docs)::INTEGER AS doc),
their_facts AS MATERIALIZED (FROM confident_facts(min_confidence) SEMI JOIN wanted USING (doc)),
found AS MATERIALIZED (
    SELECT entity, doc, article_id, published_on, field, start_char, end_char, sentence_start, sentence_end
    FROM their_facts JOIN (SELECT key_id, entity FROM resolved_keys SEMI JOIN wanted USING (entity)) USING (key_id)
    SEMI JOIN wanted USING (entity, doc) JOIN tagged_articles USING (doc)
    QUALIFY row_number() OVER (PARTITION BY entity, doc ORDER BY field, start_char) = 1
)
SELECT
    entity, if(field = 'title', title, text)[sentence_start + 1 : sentence_end] AS sentence,
    start_char - sentence_start AS start, end_char - sentence_start AS "end", article_id, source, published_on, url
FROM (SELECT * EXCLUDE (published_on) FROM found) JOIN articles_of('found') USING (article_id) ORDER BY entity, doc DESC;
