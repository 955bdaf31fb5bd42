-- The keys that count as these entities. Each is an `entity_id`, or its exact `name` or `english`.
CREATE MACRO keys_of(subject, labels := NULL) AS TABLE
WITH named AS (
    SELECT TRY_CAST('0x' || id[2:] AS BIGINT) AS entity FROM unnest(as_list(subject)) AS given(id)
    WHERE regexp_full_match(id, 'E[0-9A-F]{15}')
    UNION ALL
    SELECT coalesce(entity, error('No entity has the name ' || id || '; `FROM entities` lists them.'))
    FROM unnest(as_list(subject)) AS given(id)
    LEFT JOIN (
        SELECT entity, unnest([name, lower(english)]) AS known_as FROM entity_names
        WHERE NOT regexp_full_match(subject::VARCHAR, '[\[\], 0-9A-F]*')
    ) ON known_as = lower(id)
    WHERE NOT regexp_full_match(id, 'E[0-9A-F]{15}')
)
SELECT key_id, entity, language FROM entity_keys SEMI JOIN named USING (entity)
WHERE subject IS NOT NULL AND NOT rejected AND allows(labels, label);
