-- The keys that count as these entities. Each is an `entity_id`, or a `name` or `english` as `entity_names` has it.
-- A name may also be typed with Arabic ي and ك, or in old Sorani spelling.
-- Of entities that share a name, one with three times the mentions of any other is taken.
CREATE MACRO keys_of(subject, labels := NULL) AS TABLE
WITH given AS NOT MATERIALIZED (
    SELECT id, regexp_full_match(id, 'E[0-9A-F]{16}') AS is_id FROM unnest(as_list(subject)) AS given(id)
),
named AS (
    SELECT TRY_CAST('0x' || id[2:] AS BIGINT) AS entity FROM given WHERE is_id
    UNION ALL
    SELECT CASE
        WHEN count(entity) = 0 THEN error('No entity has the name ' || id || ': `FROM entities` lists them.')
        WHEN max(mentions) < 3 * max(mentions, 2)[2] THEN error(
            id || ' can mean ' || string_agg(format('{} ({})', entity_id, label), ' or ' ORDER BY mentions DESC) || ': give its id.'
        )
        ELSE arg_max(entity, (mentions, known))
    END
    FROM given LEFT JOIN (
        SELECT id, entity, entity_id, label, bool_or(known) AS known, sum(mentions) AS mentions
        FROM (SELECT *, unnest(list_distinct([lower(name), lower(english)])) AS known_as FROM entity_names)
        JOIN (
            SELECT id, unnest(list_distinct([lower(id), plain, regexp_replace(plain, 'ه\x{200C}|ه( |$)', 'ە\1', 'g')])) AS known_as
            FROM (SELECT id, translate(lower(id), 'يىكھـ', 'ییکه') AS plain FROM given)
        ) USING (known_as)
        WHERE allows_label(labels, label) GROUP BY ALL
    ) USING (id)
    -- A constant, so that ids alone cost no search.
    WHERE NOT is_id AND NOT regexp_full_match(subject::VARCHAR, '\[?(E[0-9A-F]{16}(, )?)*\]?')
    GROUP BY id
)
SELECT key_id, entity, language FROM entity_keys SEMI JOIN named USING (entity)
WHERE subject IS NOT NULL AND NOT rejected AND allows_label(labels, label);
