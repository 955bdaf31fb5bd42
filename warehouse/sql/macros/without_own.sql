-- The table named `counts` with each row's stratum. An outlet's mentions of itself are left out unless `own` is true.
CREATE MACRO without_own(counts, strata, own) AS TABLE
FROM query_table(counts) JOIN query_table(strata) USING (stratum)
ANTI JOIN (
    SELECT stratum, entity FROM query_table(strata) AS outlet JOIN own_names ON own_names.source = lower(outlet.source)
    WHERE NOT own
) USING (stratum, entity);
