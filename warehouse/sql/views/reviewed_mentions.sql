-- The spans of reviewed sentences. They are numbered below zero, apart from the model's mentions.
CREATE VIEW reviewed_mentions AS
SELECT -row_number() OVER (ORDER BY article_id, field, start_char, end_char, label) AS mention, *
FROM (SELECT article_id, field, sentence_start, sentence_end, unnest(spans, recursive := true) FROM reviewed_sentences)
JOIN reviewed_articles USING (article_id);
