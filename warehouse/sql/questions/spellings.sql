-- The ways in which an entity is written, over the whole store: one row for each key, in its usual spelling.
--   FROM spellings('Erbil')
CREATE MACRO spellings(subject, row_limit := 50) AS TABLE
SELECT surface, language, label, mentions::BIGINT AS mentions FROM entity_keys SEMI JOIN keys_of(subject) USING (key_id)
WHERE mentions > 0 ORDER BY mentions DESC, surface LIMIT row_limit;
