-- Every mention of these entities.
CREATE MACRO entity_facts(subject, labels := NULL, min_confidence := NULL) AS TABLE
FROM confident_facts(min_confidence) SEMI JOIN keys_of(subject, labels) USING (key_id) WHERE subject IS NOT NULL;
