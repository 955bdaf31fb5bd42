-- How much an entity or a phrase was in the news, period by period. Undated articles get a last row with no period.
--   FROM trend('Erbil', per := 'week', group_by := 'language')
CREATE MACRO trend(
    subject := NULL, phrase := NULL, per := 'day', calendar := 'gregorian', week_start := 1, labels := NULL,
    linked_in := NULL, -- the languages in which the subject is known; by default, those in which it has a name
    since := NULL, until := NULL, sources := NULL, sections := NULL, languages := NULL, min_confidence := NULL,
    with_entity := NULL, with_phrase := NULL, group_by := NULL, one_per_story := false
) AS TABLE
WITH daily AS (
    SELECT "group", published_on AS day, count(*) AS tagged, count(mentions) AS articles, sum(mentions) AS mentions
    FROM selection(since, until, sources, sections, languages, min_confidence, with_entity, with_phrase, group_by, one_per_story)
    LEFT JOIN hits(subject, phrase, labels, min_confidence, since, until, sources, languages) USING (doc)
    GROUP BY ALL
),
everything AS MATERIALIZED (
    SELECT source, language, if(sections IS NULL, NULL, section) AS section, published_on, count(*) AS tagged
    FROM tagged_articles GROUP BY ALL
),
-- At any time: a source that printed nothing in the range still belongs to its group.
printed AS MATERIALIZED (
    SELECT "group", source, language, published_on AS day FROM grouped('everything', NULL, NULL, sources, sections, languages, group_by)
),
seen_in AS (SELECT language FROM keys_of(subject, labels)),
known_in AS (SELECT unnest(as_list(linked_in)) AS language),
groups AS (
    SELECT "group", min(day) AS began, max(day) FILTER (day <= current_date + 1) AS ended, bool_or(
        subject IS NULL OR language IN (FROM query_table(if(linked_in IS NULL, 'seen_in', 'known_in')))
    ) AS linked
    FROM printed GROUP BY "group"
),
span AS (SELECT coalesce(since::DATE, min(began)) AS first_day, coalesce(until::DATE, max(ended)) AS last_day FROM groups),
days AS MATERIALIZED (
    SELECT day, period_start(day, per, calendar, week_start) AS period, day BETWEEN first_day AND last_day AS asked
    FROM (SELECT *, first_day + unnest(range(-31, last_day - first_day + 32))::INT AS day FROM span WHERE first_day <= last_day)
),
periods AS (SELECT period, max(day) AS period_end FROM days GROUP BY period HAVING bool_or(asked)),
asked_days AS (SELECT day, period FROM days WHERE asked),
covered AS (SELECT DISTINCT "group", period, true AS covered FROM printed JOIN asked_days USING (day)),
interrupted AS (
    SELECT "group", period, string_agg(DISTINCT cause, '; ' ORDER BY cause) AS outage
    FROM outages('everything') JOIN asked_days USING (day) JOIN (SELECT DISTINCT "group", source FROM printed) USING (source)
    GROUP BY ALL
),
counted AS MATERIALIZED (
    SELECT "group", period, sum(tagged)::BIGINT AS tagged, sum(articles)::BIGINT AS articles, sum(mentions)::BIGINT AS mentions
    -- An article dated in the future, when no range asks for it, counts as undated.
    FROM daily LEFT JOIN asked_days USING (day) GROUP BY ALL
),
noted AS (
    SELECT "group", period, linked, covered, tagged, articles, mentions, nullif(concat_ws('; ', CASE
        WHEN period_end >= current_date THEN 'unfinished'
        WHEN period < since::DATE OR period_end > until::DATE THEN 'cut by the date filter'
        WHEN covered AND period_end > ended THEN 'articles end on ' || ended
        WHEN covered AND period < began THEN 'articles begin on ' || began
    END, outage), '') AS cause
    FROM groups CROSS JOIN periods
    LEFT JOIN covered USING ("group", period) LEFT JOIN interrupted USING ("group", period) LEFT JOIN counted USING ("group", period)
    UNION ALL
    SELECT "group", period, linked, true, tagged, articles, mentions, NULL FROM counted JOIN groups USING ("group") WHERE period IS NULL
)
SELECT
    "group", period,
    if(linked AND covered, coalesce(mentions, 0), NULL) AS mentions, if(linked AND covered, coalesce(articles, 0), NULL) AS articles,
    if(linked, noted.articles / tagged, NULL) AS share, coalesce(tagged, 0) AS tagged_articles,
    cause IS NOT NULL AS partial, cause AS note, linked
FROM noted ORDER BY "group", period;
