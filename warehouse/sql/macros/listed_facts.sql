-- The facts that lists of entities are made from, each with its article's row of the table named `chosen`.
-- An outlet's mentions of itself are left out unless `own` is true.
CREATE MACRO listed_facts(chosen, min_confidence, own) AS TABLE
SELECT key_id, repeats, article.*
FROM confident_facts(min_confidence) JOIN query_table(chosen) AS article USING (doc)
ANTI JOIN (
    SELECT key_id AS own_key, outlet.source AS outlet
    FROM (SELECT DISTINCT source FROM query_table(chosen)) AS outlet
    JOIN own_names ON own_names.source = lower(outlet.source) JOIN entity_keys USING (entity)
    WHERE NOT own
) ON own_key = key_id AND outlet = article.source;
