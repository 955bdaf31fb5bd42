-- The articles that hold a phrase, and how often. The filters only spare reading text.
CREATE MACRO phrase_articles(phrase, since := NULL, until := NULL, sources := NULL, languages := NULL) AS TABLE
SELECT
    article_id,
    -- A match uses up the character on each side, so spaces are doubled before counting.
    CASE language
        WHEN 'ckb' THEN len(regexp_extract_all(replace(whole, ' ', '  '), phrase_pattern(phrase, 'ckb')))
        ELSE len(regexp_extract_all(replace(whole, ' ', '  '), phrase_pattern(phrase, 'fa')))
    END AS mentions
FROM (
    SELECT article_id, language, concat(title, e'\n\n', text) AS whole FROM articles
    WHERE phrase IS NOT NULL
        AND (since IS NULL OR published_on >= since::DATE) AND (until IS NULL OR published_on <= until::DATE)
        AND allows(sources, source) AND allows(languages, language)
);
