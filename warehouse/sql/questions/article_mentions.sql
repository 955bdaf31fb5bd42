-- The entities in one article, in reading order. It is far quicker than filtering `entity_mentions`.
CREATE MACRO article_mentions(wanted) AS TABLE
WITH found AS MATERIALIZED (
    FROM facts SEMI JOIN (SELECT doc FROM tagged_articles WHERE article_id = wanted) USING (doc)
)
SELECT field, start_char, end_char, sentence_start, sentence_end, label, entity_id, name, english, confidence
FROM found JOIN entity_keys USING (key_id) WHERE NOT rejected
ORDER BY field DESC, start_char;
