-- As `allows`, for labels in either letter case.
CREATE MACRO allows_label(wanted, x) AS wanted IS NULL OR list_contains(upper(as_list(wanted)::VARCHAR)::VARCHAR[], x);
