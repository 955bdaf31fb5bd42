-- Facts at or above a confidence. The gazetteer's have none, and pass.
CREATE MACRO confident_facts(min_confidence) AS TABLE
FROM facts WHERE min_confidence IS NULL OR confidence IS NULL OR confidence >= min_confidence::FLOAT;
