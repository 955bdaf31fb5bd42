-- The tagged articles that have a reviewed sentence. A table, so that they are looked for once and not at every use.
CREATE TABLE reviewed_articles AS
SELECT doc, article_id, source, language, published_on FROM tagged_articles SEMI JOIN reviewed_sentences USING (article_id);
