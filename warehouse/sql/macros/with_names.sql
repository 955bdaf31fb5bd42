-- Adds `entity_id`, `name`, `english` and `label` to the table named `ranked`, which has `entity` and `language`.
CREATE MACRO with_names(ranked) AS TABLE
WITH their_names AS MATERIALIZED (
    SELECT entity, language, name, english, label FROM entity_names SEMI JOIN query_table(ranked) USING (entity)
)
SELECT *, printf('E%016X', entity) AS entity_id FROM query_table(ranked) JOIN their_names USING (entity, language);
