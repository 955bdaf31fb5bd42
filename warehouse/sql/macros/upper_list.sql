-- One value or a list of them, as a list in capitals.
CREATE MACRO upper_list(x) AS upper(as_list(x)::VARCHAR)::VARCHAR[];
