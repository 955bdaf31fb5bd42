-- One row of numbers for each mention. Inside a reviewed sentence, its spans replace the model's.
CREATE VIEW facts AS
SELECT fact.* FROM model_facts AS fact
ANTI JOIN (SELECT doc, field, sentence_start, sentence_end FROM reviewed_sentences JOIN reviewed_articles USING (article_id)) AS reviewed
    ON fact.doc = reviewed.doc AND fact.field = reviewed.field
    AND fact.start_char < reviewed.sentence_end AND fact.end_char > reviewed.sentence_start
UNION ALL
SELECT doc, key_id, 1, 1::FLOAT, field, start_char, end_char, sentence_start, sentence_end, mention FROM reviewed_mentions;
