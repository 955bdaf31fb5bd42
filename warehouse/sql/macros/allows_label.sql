-- As `allows`, for labels in either letter case, or 'all'.
CREATE MACRO allows_label(wanted, x) AS CASE
    WHEN wanted IS NULL OR list_contains(upper_list(wanted), 'ALL') THEN true
    WHEN list_has_all(['PER', 'LOC', 'ORG', 'MISC', 'DATE', 'TIME', 'MONEY', 'PERCENT'], upper_list(wanted))
        THEN list_contains(upper_list(wanted), x)
    ELSE error('The labels are PER, LOC, ORG, MISC, DATE, TIME, MONEY, PERCENT and all.')
END;
