-- Facts at or above a confidence. The gazetteer's have none, and pass.
CREATE MACRO confident_facts(min_confidence) AS TABLE
FROM facts WHERE min_confidence IS NULL OR confidence IS NULL OR confidence >= CASE
    WHEN min_confidence NOT BETWEEN 0 AND 1 THEN error('min_confidence lies between 0 and 1.') ELSE min_confidence::FLOAT
END;
