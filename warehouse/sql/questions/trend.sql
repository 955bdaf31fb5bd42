-- How much an entity or a phrase was in the news, period by period. Undated articles get a last row with no period.
--   FROM trend('Erbil', per := 'week', group_by := 'language')
CREATE MACRO trend(
    subject := NULL, phrase := NULL, per := 'day', calendar := 'gregorian', week_start := 1, labels := NULL,
    linked_in := NULL, -- the languages in which the subject is known; by default, those in which it was seen
    since := NULL, until := NULL, sources := NULL, sections := NULL, languages := NULL, min_confidence := NULL,
    with_entity := NULL, with_phrase := NULL, group_by := NULL, one_per_story := false
) AS TABLE
WITH daily AS (
    SELECT "group", source, language, published_on AS day,
        count(*) AS tagged, count(mentions) AS articles, coalesce(sum(mentions), 0) AS mentions
    FROM selection(since, until, sources, sections, languages, min_confidence, with_entity, with_phrase, group_by, one_per_story)
    LEFT JOIN hits(subject, phrase, labels, min_confidence, since, until, sources, languages) USING (doc)
    GROUP BY ALL
),
-- A source that printed nothing in the whole range still belongs to its group.
members AS (
    SELECT DISTINCT "group", source, language
    FROM selection(sources := sources, sections := sections, languages := languages, group_by := group_by)
),
groups AS (
    SELECT "group", bool_or(subject IS NULL OR CASE
        WHEN linked_in IS NULL THEN language IN (SELECT language FROM keys_of(subject) WHERE linked_in IS NULL)
        ELSE allows(linked_in, language)
    END) AS linked
    FROM members GROUP BY ALL
),
span AS (SELECT coalesce(since::DATE, min(day)) AS first_day, coalesce(until::DATE, max(day)) AS last_day FROM daily),
days AS (
    SELECT day, period_start(day, per, calendar, week_start) AS period
    FROM (SELECT first_day + unnest(range(-31, last_day - first_day + 32))::INT AS day FROM span)
),
periods AS (
    SELECT period, CASE
        WHEN max(day) >= current_date THEN 'unfinished'
        WHEN period < since::DATE OR max(day) > until::DATE THEN 'cut by the date filter'
    END AS cause
    FROM days CROSS JOIN span GROUP BY period HAVING bool_or(day BETWEEN first_day AND last_day)
),
by_source AS (
    SELECT "group", source, period, sum(tagged) AS tagged, sum(articles) AS articles, sum(mentions) AS mentions
    FROM daily LEFT JOIN days USING (day) GROUP BY ALL
),
outages AS (
    SELECT "group", source, period FROM down_days JOIN members USING (source) JOIN days USING (day)
    UNION
    -- Imported articles come with no record of outages, but a busy source doesn't fall silent for a whole period.
    SELECT "group", source, period
    FROM (
        SELECT "group", source, min(period) AS began, max(period) AS ended FROM by_source WHERE period IS NOT NULL
        GROUP BY ALL HAVING median(tagged) >= 10
    ) JOIN periods ON period BETWEEN began AND ended
    ANTI JOIN by_source USING ("group", source, period)
),
counted AS (
    SELECT "group", period, sum(tagged)::BIGINT AS tagged, sum(articles)::BIGINT AS articles, sum(mentions)::BIGINT AS mentions
    FROM by_source GROUP BY ALL
),
noted AS (
    SELECT "group", period, nullif(concat_ws('; ', cause, down || ' down'), '') AS cause
    FROM groups CROSS JOIN periods LEFT JOIN (
        SELECT "group", period, string_agg(source, ', ' ORDER BY source) AS down FROM outages GROUP BY ALL
    ) USING ("group", period)
)
SELECT
    "group", period, if(linked, mentions, NULL) AS mentions, if(linked, articles, NULL) AS articles,
    if(linked, articles / tagged, NULL) AS share, coalesce(tagged, 0) AS tagged_articles,
    cause IS NOT NULL AS partial, cause AS note, linked
FROM noted FULL JOIN counted USING ("group", period) JOIN groups USING ("group")
ORDER BY "group", period;
