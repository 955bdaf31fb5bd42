-- Whether a filter, which is NULL, one value or a list, lets a value through.
CREATE MACRO allows(wanted, x) AS wanted IS NULL OR list_contains(as_list(wanted), x);
