-- Adds `entity_id`, `name`, `english` and `label` to the table named `ranked`, which has `entity` and `language`.
CREATE MACRO with_names(ranked) AS TABLE
FROM query_table(ranked) JOIN (SELECT entity, language, entity_id, name, english, label FROM entity_names) USING (entity, language);
