-- Roughly how often each entity is mentioned in each stratum of the table named `stratified` (`doc`, `stratum`, `stride`).
-- Counting millions of rare names exactly is slow, so this picks a wide shortlist for `tallies`. It is never shown.
CREATE MACRO estimates(stratified, labels, min_confidence) AS TABLE
WITH sampled AS (
    SELECT stratum, key_id, sum(stride)::BIGINT AS mentions, sum(stride / repeats) AS articles
    FROM confident_facts(min_confidence) JOIN (FROM query_table(stratified) WHERE (hash(doc) >> 33)::INT % stride = 0) USING (doc)
    GROUP BY ALL
)
FROM listed_entities('sampled', labels);
