-- The articles that hold a phrase, in any spelling, and how often.
--   FROM phrase_articles('نەوت', since := '2026-06-01')   -- oil
CREATE MACRO phrase_articles(phrase, since := NULL, until := NULL, sources := NULL, languages := NULL) AS TABLE
WITH searched AS (
    SELECT article_id, language, concat(title, e'\n\n', text) AS whole FROM articles
    WHERE in_range(published_on, language, since, until, languages)
        AND allows(sources, source)
)
-- A match uses up the character on each side, so spaces are doubled before counting.
SELECT article_id, greatest(1, CASE language
    WHEN 'ckb' THEN len(regexp_extract_all(replace(whole, ' ', '  '), phrase_pattern(phrase, 'ckb')))
    ELSE len(regexp_extract_all(replace(whole, ' ', '  '), phrase_pattern(phrase, 'fa')))
END) AS mentions
FROM searched
WHERE CASE language
    WHEN 'ckb' THEN regexp_matches(whole, phrase_pattern(phrase, 'ckb'))
    ELSE regexp_matches(whole, phrase_pattern(phrase, 'fa'))
END;
