-- The facts of the few entities in the table named `winners`, which has `group` and `entity`.
CREATE MACRO winning_facts(chosen, winners, labels, min_confidence, own) AS TABLE
FROM listed_facts(chosen, min_confidence, own) JOIN (
    SELECT "group", key_id, entity FROM entity_keys JOIN query_table(winners) USING (entity)
    WHERE NOT rejected AND allows(labels, label)
) USING ("group", key_id);
