-- Adds `entity` to the table named `totals`, which has `key_id`, and keeps the keys that belong in a list.
CREATE MACRO listed_entities(totals, labels) AS TABLE
SELECT coalesce(entity, key_id) AS entity, counted.*
FROM query_table(totals) AS counted LEFT JOIN entity_links USING (key_id)
WHERE rejected IS NOT true AND allows_label(labels, coalesce(label, tagged_label(key_id)));
