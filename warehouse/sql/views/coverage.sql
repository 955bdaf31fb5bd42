-- What the tagged articles cover. A date in the future is a misprint, and is never `last_day`.
CREATE VIEW coverage AS
SELECT
    source, language, section, sum(articles)::BIGINT AS articles,
    coalesce(sum(articles) FILTER (day IS NULL), 0)::BIGINT AS undated,
    min(day) AS first_day, max(day) FILTER (day <= current_date + 1) AS last_day
FROM (SELECT source, language, section, published_on AS day, count(*) AS articles FROM tagged_articles GROUP BY ALL)
GROUP BY ALL;
