-- Whether a day and a language pass the filters.
CREATE MACRO in_range(day, language, since, until, languages) AS
(since IS NULL OR day >= gregorian(since)) AND (until IS NULL OR day <= gregorian(until)) AND allows(
    CASE WHEN NOT list_has_all(['ckb', 'fa'], as_list(languages)) THEN error('The languages are ckb and fa.') ELSE languages END,
    language
);
