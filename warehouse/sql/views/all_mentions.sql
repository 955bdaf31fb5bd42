-- The model's mentions and the reviewed ones. `facts` says which of them count.
CREATE VIEW all_mentions AS
FROM model_mentions
UNION ALL BY NAME
SELECT * EXCLUDE (doc, key_id, meant_key, meant_surface), 1::FLOAT AS confidence, 'review' AS model FROM reviewed_mentions;
