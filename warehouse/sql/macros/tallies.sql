-- Exactly how often each entity of the table named `shortlist` is mentioned in each stratum, and in how many articles.
CREATE MACRO tallies(stratified, shortlist, labels, min_confidence) AS TABLE
WITH their_keys AS MATERIALIZED (
    SELECT key_id, entity FROM entity_keys SEMI JOIN query_table(shortlist) USING (entity)
    WHERE NOT rejected AND allows_label(labels, label)
)
-- The two joins with `their_keys` keep DuckDB from hashing the facts instead of the articles.
-- Two keys of one entity may share an article. Each article is a bit, which is quicker than count(DISTINCT doc).
SELECT stratum, entity, sum(mentions)::BIGINT AS mentions, sum(bit_count(docs))::BIGINT AS articles FROM (
    SELECT stratum, entity, count(*) AS mentions, bit_or(1::UBIGINT << (doc & 63)::UBIGINT) AS docs
    FROM confident_facts(min_confidence) SEMI JOIN their_keys USING (key_id)
    JOIN query_table(stratified) USING (doc) LEFT JOIN their_keys USING (key_id)
    GROUP BY stratum, entity, doc >> 6
) GROUP BY ALL;
