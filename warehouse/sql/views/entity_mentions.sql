-- Mentions with the entity that each one means, after reviews, clitics, aliases and the gazetteer.
CREATE VIEW entity_mentions AS
SELECT found.* EXCLUDE (mention) REPLACE (meant.label AS label), entity_id, name, english
FROM all_mentions AS found JOIN facts USING (mention) JOIN entity_keys AS meant USING (key_id)
WHERE NOT rejected;
