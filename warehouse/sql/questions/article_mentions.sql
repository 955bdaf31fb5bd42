-- The entities in one article, in reading order. It is far quicker than filtering `entity_mentions`.
CREATE MACRO article_mentions(wanted) AS TABLE
WITH found AS MATERIALIZED (
    FROM facts SEMI JOIN (SELECT doc FROM tagged_articles WHERE article_id = wanted) USING (doc)
),
meant AS MATERIALIZED (
    -- Going through a list tells DuckDB that the keys are few.
    SELECT key_id, entity, label, name, english FROM entity_keys
    SEMI JOIN (SELECT unnest(list(key_id)) AS key_id FROM found) USING (key_id) WHERE NOT rejected
)
SELECT
    field, start_char, end_char, sentence_start, sentence_end, label, printf('E%016X', entity) AS entity_id, name, english,
    confidence
FROM found JOIN meant USING (key_id) ORDER BY field DESC, start_char;
