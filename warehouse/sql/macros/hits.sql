-- The tagged articles that mention the subject or hold the phrase, and how often.
CREATE MACRO hits(subject, phrase, labels, min_confidence, since, until, sources, languages) AS TABLE
WITH by_entity AS (SELECT doc, count(*) AS mentions FROM entity_facts(subject, labels, min_confidence) GROUP BY doc),
by_phrase AS (
    SELECT doc, mentions FROM tagged_articles JOIN phrase_articles(phrase, since, until, sources, languages) USING (article_id)
)
FROM query_table(if(phrase IS NULL, 'by_entity', 'by_phrase'));
