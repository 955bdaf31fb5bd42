-- The articles of the table named `chosen`, each with the first of them that tells its story.
CREATE MACRO with_stories(chosen) AS TABLE
WITH copies AS MATERIALIZED (
    SELECT doc, min(doc) OVER (PARTITION BY story_id) AS story
    FROM query_table(chosen) JOIN (FROM stories UNION SELECT story_id, story_id FROM stories) USING (article_id)
)
SELECT doc, coalesce(story, doc) AS story, source, published_on FROM query_table(chosen) LEFT JOIN copies USING (doc);
