-- The few articles in the table named `wanted` (`doc`, `article_id`, `published_on`), without reading the others' text.
CREATE MACRO articles_of(wanted) AS TABLE
WITH places AS MATERIALIZED (SELECT file_of(doc) AS file, published_on, article_id FROM query_table(wanted))
SELECT * EXCLUDE (file) FROM filed_articles SEMI JOIN (FROM places WHERE published_on IS NOT NULL) USING (file, published_on, article_id)
UNION ALL
SELECT * EXCLUDE (file) FROM filed_articles SEMI JOIN (FROM places WHERE published_on IS NULL) USING (file, article_id);
