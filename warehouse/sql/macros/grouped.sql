-- The rows of the table named `listed` (`source`, `language`, `section`, `published_on`) that pass, with their `group`.
CREATE MACRO grouped(listed, since, until, sources, sections, languages, group_by) AS TABLE
SELECT * EXCLUDE (collection), CASE coalesce(group_by, '')
    WHEN '' THEN '' WHEN 'language' THEN language WHEN 'source' THEN source WHEN 'collection' THEN collection
    ELSE error('group_by is language, source or collection.')
END AS "group"
FROM query_table(listed) LEFT JOIN (FROM collections WHERE group_by = 'collection') USING (source)
WHERE in_range(published_on, language, since, until, languages)
    AND allows(sources, source) AND allows(sections, section)
    AND (group_by IS DISTINCT FROM 'collection' OR collection IS NOT NULL);
